from regression_geometry.app.pages.markup import block, inline
from regression_geometry.app.pages.site import EXPORTED, SERVED


def test_html_and_images_stay_text():
    html = block(
        "<script>1</script> $<b>$ ![a](https://example.org/a.png) [x](javascript:1)", SERVED
    )
    assert not any(tag in html for tag in ("<script", "<b>", "<img", 'href="javascript'))


def test_a_formula_gives_each_quantity_its_colour():
    assert inline("$x₁ᵀe = [{rss}](fit)$", SERVED) == (
        '<span class="formula"><span class="letter column">x</span>'
        '<span class="sub column">1</span><span class="sup column">T</span>'
        '<span class="letter residual">e</span> = '
        '<span class="readout fit" data-readout="rss"></span></span>'
    )


def test_links_follow_the_site():
    text = "[a](lesson:robust) [b](residual)"
    assert (
        inline(text, SERVED) == '<a href="app?lesson=robust">a</a> <span class="residual">b</span>'
    )
    assert 'href="robust.html"' in inline(text, EXPORTED)

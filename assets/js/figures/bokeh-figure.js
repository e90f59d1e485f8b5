/** The one module that knows BokehJS, internals included. `pyproject.toml` pins its minor version. */

const QUIET = { sync: false };
// Bokeh loads data and labels in the background and then paints again, or too early. We load them instead.
const SILENT = { ...QUIET, check_eq: false, silent: true };
const IDLE_GLYPH = { set_data() {}, set_visuals() {}, after_visuals() {}, map_data() {} };

/** A zero-width space keeps Bokeh from reading a user's `$$…$$` as TeX. @param {string} text */
const literally = (text) => text.replace(/[$\\]/g, "$&\u200b");

/** @param {string} name @returns {Promise<BokehFigure>} */
export async function findFigure(name) {
  for (;;) {
    const { Bokeh } = /** @type {any} */ (window);
    const model = Bokeh?.documents?.[0]?.get_model_by_name(`figure-${name}`);
    const view = model && Bokeh.documents[0].is_idle && Bokeh.index.find_one(model);
    if (view) return new BokehFigure(view);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

/**
 * On every paint Bokeh asks the page's CSS about each colour and font, and rewrites a stylesheet for
 * each renderer. We style through the models and use none of its elements, so both only cost time.
 * @param {any} view
 */
function leaveStylesAlone(view) {
  let visuals = view.visuals.outline_line;
  while (!Object.hasOwn(visuals, "_get_css_value")) visuals = Object.getPrototypeOf(visuals);
  visuals._get_css_value = () => "";
  Object.defineProperty(view, "base_font_size", { value: view.base_font_size });
  for (const renderer of view.renderer_views.values()) renderer.update_position = () => {};
}

export class BokehFigure {
  /** @type {Record<string, any>} */ #renderers = {};
  /** @type {Promise<void>[]} */ #loading = [];

  /** @param {any} view */
  constructor(view) {
    this.view = view;
    this.model = view.model;
    leaveStylesAlone(view);
    /** @type {Record<string, any>} */
    this.axes = { x: this.model.below[0], y: this.model.left[0] };
    for (const model of this.model.renderers) {
      const renderer = view.views.get_one(model);
      this.#renderers[model.name] = renderer;
      // Bokeh clips only the levels under the overlay to the frame.
      Object.defineProperty(renderer, "needs_clip", { value: true });
      // Clipping is cheaper than searching for what is off the frame.
      renderer.glyph._mask_data = null;
      // Bokeh also keeps four more copies of each glyph up to date, for tools that we do not use.
      for (const copy of ["decimated", "selection", "nonselection", "muted"]) {
        Object.assign(renderer[`${copy}_glyph`], IDLE_GLYPH);
      }
    }
  }

  /** Call `listener` when Bokeh has moved the frame by itself, as after a resize. @param {() => void} listener */
  onLayout(listener) {
    let last = "";
    this.view.repainted.connect(() => {
      const now = JSON.stringify(this.area);
      if (now !== last) listener();
      last = now;
    });
  }

  /** The part of the figure inside its axes, in pixels. */
  get area() {
    const { left, top, width, height } = this.view.frame.bbox;
    return { left, top, width, height };
  }

  /** The tick positions and their labels, as drawn. @param {string} letter @returns {[number, string][]} */
  ticks(letter) {
    const axis = this.view.views.get_one(this.axes[letter]);
    const values = axis.tick_coords.major[letter === "x" ? 0 : 1];
    const { items } = axis.compute_labels(values);
    return values.map((/** @type {number} */ value, /** @type {number} */ index) => [
      value,
      items[index].text,
    ]);
  }

  /**
   * Make `changes`, then paint within this animation frame: left alone, Bokeh would paint half as often.
   * @param {() => void} changes
   */
  async paint(changes) {
    const { view } = this;
    view.pause();
    changes();
    // Measuring the axes is slow, so it is done only when they have changed.
    const axesChanged = view._invalidate_all;
    if (axesChanged) view._invalidate_layout_if_needed();
    await Promise.all(this.#loading.splice(0));
    if (axesChanged) {
      // Again, now that the labels are in: a layout may also have painted without them.
      view._needs_layout = true;
      view._invalidate_layout_if_needed();
      view.invalidate_painters();
    }
    view.invalidate_dataranges = false;
    view.unpause(true);
    view.paint();
  }

  /** @param {string} layer @param {Record<string, unknown[]>} columns */
  setData(layer, columns) {
    const renderer = this.#renderers[layer];
    renderer.model.data_source.setv({ data: columns }, SILENT);
    renderer.cds_view.compute_indices();
    this.#loading.push(renderer.set_data());
    this.view.invalidate_painters(renderer);
  }

  /** @param {number[]} box */
  setBox([left, right, bottom, top]) {
    this.model.x_range.setv({ start: left, end: right }, QUIET);
    this.model.y_range.setv({ start: bottom, end: top }, QUIET);
  }

  /** @param {string} letter @param {string} text */
  setAxisLabel(letter, text) {
    const axis = this.view.views.get_one(this.axes[letter]);
    axis._axis_label_view?.remove();
    axis.model.setv({ axis_label: literally(text) || null }, SILENT);
    this.#loading.push(axis._init_axis_label());
    this.view.request_layout(true);
  }

  /** @param {string} letter @param {[number, string][]} ticks */
  setTicks(letter, ticks) {
    const axis = this.view.views.get_one(this.axes[letter]);
    for (const label of axis._major_label_views.values()) label.remove();
    axis._major_label_views.clear();
    axis.model.ticker.setv({ ticks: ticks.map(([value]) => value) }, QUIET);
    axis.model.setv(
      { major_label_overrides: new Map(ticks.map(([at, text]) => [at, literally(text)])) },
      SILENT,
    );
    this.#loading.push(axis._init_major_labels());
    this.view.request_layout(true);
  }

  /** @param {{ text: string, line: string, grid: string, font: string, size: number }} style @param {{ width: number, height: number }} size */
  setStyle({ text, line, grid, font, size }, { width, height }) {
    for (const [letter, axis] of Object.entries(this.axes)) {
      const colours = { axis_line_color: line, major_tick_line_color: line };
      const fonts = ["major_label", "axis_label"].flatMap((part) => [
        [`${part}_text_color`, text],
        [`${part}_text_font`, font],
        [`${part}_text_font_size`, `${size}px`],
        [`${part}_text_font_style`, "normal"],
      ]);
      axis.setv({ ...colours, ...Object.fromEntries(fonts) }, QUIET);
      const room = letter === "x" ? width / (6.5 * size) : height / (3.4 * size);
      axis.ticker.setv({ desired_num_ticks: Math.min(7, Math.max(3, Math.round(room))) }, QUIET);
    }
    for (const lines of this.model.center) lines.setv({ grid_line_color: grid }, QUIET);
  }
}

/** What the engine sends. `lessons/engine/frame.py` is the source of these shapes. */

type Point = number[];
type Span = [text: string, style: string, row: number];

interface Mark {
  kind: "line" | "area" | "squares" | "dots" | "cloud" | "arrow" | "ball" | "grid" | "label";
  at: string;
  tone: string;
  width?: number;
  size?: number;
  opacity?: number;
  dashed?: boolean;
  hollow?: boolean;
  rows?: boolean | number[];
  only?: number;
  text?: string | Span[];
  side?: "left" | "right" | "above" | "below" | "on";
  optional?: boolean;
}

interface HandleFrame {
  at: string;
  along: string;
  label: string;
  value: string;
  tone: string;
  row: number;
  small: boolean;
  removable: boolean;
  locked: boolean;
}

interface Drawing {
  marks: Record<string, Mark>;
  handles: Record<string, HandleFrame>;
  description?: string;
  box?: number[];
  axisLabels?: [string, string];
  ticks?: Record<string, [number, string][]>;
  taps?: boolean;
  keep?: string;
  cameras?: Record<string, [number, number]>;
}

type Readout =
  | ["number", string, number | null, string?]
  | ["text", string]
  | ["formula", Span[]]
  | ["bar", [name: string, text: string, amount: number, tone: string][]]
  | ["table", string[], string[][]];

interface ControlFrame {
  value: unknown;
  locked: boolean;
  text?: string;
  options?: [value: unknown, label: string][];
}

interface Frame {
  step: string;
  layout: { views: string[]; cards: string[]; controls: string[] };
  views: Record<string, Drawing>;
  readouts: Record<string, Readout>;
  table: { rows: number[]; columns: [name: string, heading: string, tone: string, editable: boolean][] };
  controls: Record<string, ControlFrame>;
  notice: string;
  solved: boolean;
  clamped: boolean;
  code: Record<string, string>;
}

interface Work {
  version: number;
  lesson: string;
  step: string;
  states: Record<string, Record<string, unknown>>;
}

interface Action {
  do: string;
  [field: string]: unknown;
}

interface Reply {
  id?: number;
  whole?: Frame;
  patch?: Partial<Frame>;
  work?: Work;
  changed?: boolean;
  error?: string;
}

/** What a link to an engine reports. `close` means that it will try again by itself. */
interface LinkEvents {
  open(): void;
  message(text: string): void;
  close(): void;
  status(words: string, progress?: number): void;
}

interface Link {
  send(text: string): void;
  /** Called when replies have stopped coming. */
  stalled(): void;
}

/** Where a figure's coordinates fall on the screen: an affine map, and the part that shows. */
interface Projection {
  dimensions: number;
  toScreen(point: Point): Point;
  bounds: { left: number; right: number; top: number; bottom: number };
}

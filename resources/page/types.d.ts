// What app/page writes and the player reads. Boxes and lengths in a film are in eighths of a pixel.

/** Each column holds a row's difference from the row before. */
type Columns = number[][];
/** The number of a pack, which is deflated JSON or a PNG file, in base 64. */
type Pack = number;

interface Page {
  title: string;
  words: Record<string, string>;
  colours: Record<string, string>;
  wideWidth: number;
  exhibits: Exhibit[];
  packs: string[];
  /** A trace has one for each launch, and a program one more for itself. */
  entries?: Entry[];
  lesson?: Lesson;
  /** In a notebook, they run the launch again. */
  sliders?: { name: string; label: string; stops: number[]; value: number }[];
}

interface Entry {
  name: string;
  launch: number | null;
  exhibit: number;
}

/** One run. */
interface Exhibit {
  /** Null if the launch was refused. */
  origin: { isMeasured: boolean; text: string } | null;
  launch: string;
  views: View[];
  blocks: { count: number; picked: number | null; pack: Pack } | null;
  code: { name: string; first: number; last: number; pack: Pack };
  findings: { isAdvice: boolean; message: string; marks: Record<string, string> }[];
  story: string[];
  notes: string[];
  output: string;
}

interface View {
  id: string;
  title: string;
  clock: "launch" | "warp" | "steps";
  picks: "nothing" | "blocks" | "launches";
  /** Whether its frames have no selection, so that the player marks the block. */
  marksBlocks: boolean;
  /** After a notebook's slider has moved, a film is -1 until it has been asked for, and null if it was refused. */
  wide: Pack | null;
  narrow: Pack | null;
}

/** One view at one size. */
interface PackedFilm {
  width: number;
  height: number;
  start: number;
  isThinned: boolean;
  takes: Take[];
  /**
   * A kind, a box, and two numbers: a quad's colour and radius, a text's colour and number, a path's fill and number,
   * a picture's pack, whether a clip holds, or a target's answer.
   */
  shapes: Columns;
  /** A box, and the block that stands there in every frame. For SM n, the number is -1 - n. */
  places: Columns;
  /** The anchor is the share of the spare width that lies at the left. */
  texts: [
    text: string,
    size: number,
    isBold: boolean,
    isMono: boolean,
    width: number,
    anchor: number,
    readsUpwards: boolean,
  ][];
  /** The pen's colour and width, whether it is round, whether the fill winds, a dash and a gap. Then a kind and an offset for each point. */
  paths: number[][];
  pictures: Pack[];
  answers: Answer[];
}

/** What lies under the pointer, and what a click leads to. -1 stands for no take and for no block. */
type Answer = [tip: string, take: number, playhead: number | null, block: number];

/** The frames of one selection. */
interface Take {
  /** Empty unless the menu offers it. */
  name: string;
  block: number | null;
  /** If not, it has only the moment at which it was clicked. */
  isWhole: boolean;
  frames: Frame[];
}

interface Frame {
  at: number;
  /** Pairs of a jump and a count, which give the numbers of its shapes. */
  runs: number[];
  moment: string;
  line: number;
  values: Record<string, string>;
}

/** A row holds a block's SM, the number of its tip's form, and the numbers that stand for the form's tabs. */
interface BlockTips {
  stride: number;
  forms: string[];
  rows: Columns;
}

interface Lesson {
  misconception: string;
  steps: Step[];
  terms: Record<string, string>;
  links?: { index: string; next: string };
}

interface Step {
  place: string;
  text: string;
  question: string;
  choices: { text: string; prediction: string; verdict: string }[];
  right: number;
  instruction: string;
  /** Empty if the runs do not bear it out. */
  answer: string;
  remark: string;
  plays: boolean;
  sliders: { label: string; stops: number[] }[];
  /** An exhibit for each setting of the sliders. In the numbering of those, the first slider moves fastest. */
  before: number[];
  after: number[];
  settingBefore: number;
  settingAfter: number;
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A box that answers the pointer. */
interface Spot extends Box {
  answer: Answer;
}

/** The part of anywidget's model that the widget uses. */
interface WidgetModel {
  get(name: "page"): string;
  send(request: Rerun): void;
  on(event: "msg:custom", listener: (reply: RerunReply) => void): void;
  off(event: "msg:custom", listener: (reply: RerunReply) => void): void;
}

/** Asks for one view of the launch with moved sliders. A draft has only one frame. */
interface Rerun {
  /** One widget may be on show in several places, and each gets all replies. */
  asker: string;
  moved: Record<string, number>;
  view: string;
  isNarrow: boolean;
  isDraft: boolean;
}

interface RerunReply {
  request: Rerun;
  page?: string;
  error?: string;
}

declare const styleText: string;

// Browsers have had these since 2023, and Debian's TypeScript is older.
declare class DecompressionStream extends TransformStream {
  constructor(format: string);
}
interface CanvasPath {
  roundRect(x: number, y: number, width: number, height: number, radius: number): void;
}

/** @import { View } from "../common/view.js" */
import { followCamera } from "../common/camera-feed.js";
import { fitInside } from "../common/geometry.js";
import { NO_GUIDE, fetchGuide } from "../common/guide.js";
import { followState } from "../common/state-feed.js";
import { FrameElement } from "./frame.js";
import { GameLayerElement } from "./games/layer.js";
import { labelled } from "./labels.js";
import { forgetMeasurements } from "./name-shapes.js";
import { Plays } from "./plays.js";
import { Scoreboard } from "./scoreboard/scoreboard.js";
import { TableElement } from "./table.js";

const query = new URLSearchParams(location.search);
const hidden = new Set(query.getAll("hide").flatMap((names) => names.split(/[\s,]+/)));

const camera = query.get("camera") === "1" ? addCamera() : null;
const frame = document.body.appendChild(new FrameElement());
const table = hidden.has("table") ? null : document.body.appendChild(new TableElement());
const game = hidden.has("game") ? null : document.body.appendChild(new GameLayerElement());
const scoreboard = hidden.has("scoreboard") ? null : new Scoreboard(frame);
const plays = hidden.has("spotlight") ? null : new Plays(frame);
if (plays && table) plays.onSpotlit = table.highlight.bind(table);

/** @type {View | null} */
let view = null;
let guide = NO_GUIDE;

followState({
  onView(next, afterGap) {
    if (next.match !== view?.match) table?.clear();
    view = next;
    draw();
    if (afterGap) skipAnimations();
    plays?.follow(next, afterGap);
  },
  async onLink(up) {
    document.body.dataset.link = up ? "up" : "down";
    if (!up) return;
    // The camera's link has no heartbeat of its own, and whatever broke this one may have left it half open.
    if (view) camera?.reconnect();
    guide = (await fetchGuide()) ?? guide; // The server may have come back with another game.
    redraw();
  },
});

addEventListener("resize", redraw);
document.fonts.addEventListener("loadingdone", () => {
  forgetMeasurements();
  redraw();
  plays?.refit();
});
// Fetched now, so that the first name does not change its typeface on air.
document.fonts.forEach((font) => font.load().catch(() => {}));

function addCamera() {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  canvas.className = "camera";
  document.documentElement.classList.add("with-camera");
  return followCamera(canvas);
}

/** The table comes last, because its names keep clear of all the rest. */
function draw() {
  if (!view) return;
  const page = { width: innerWidth, height: innerHeight };
  const stage = fitInside(view.picture ?? page, page);
  frame.seat(view.players);
  if (!page.width || !page.height) return;
  scoreboard?.show(view, guide);
  const wordings = game?.show(view, guide, stage, frame);
  table?.show(labelled(view, guide, wordings), stage, page, [...frame.covered(), ...(game?.covered() ?? [])]);
}

/** For when the page has changed, not the match. */
function redraw() {
  table?.forgetLayout();
  scoreboard?.refit();
  draw();
  skipAnimations();
}

function skipAnimations() {
  for (const animation of document.getAnimations()) animation.finish();
}

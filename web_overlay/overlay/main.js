/** @import { View } from "../common/view.js" */
import { followCamera } from "../common/camera-feed.js";
import { fitInside } from "../common/geometry.js";
import { followState } from "../common/state-feed.js";
import { forgetMeasurements } from "./name-shapes.js";
import { PlaysElement } from "./plays.js";
import { TableElement } from "./table.js";

const camera = new URLSearchParams(location.search).get("camera") === "1" ? addCamera() : null;
const table = document.body.appendChild(new TableElement());
const plays = document.body.appendChild(new PlaysElement());
plays.onSpotlit = table.highlight.bind(table);

/** @type {View | null} */
let view = null;

followState({
  onView(next, afterGap) {
    if (next.match !== view?.match) table.clear();
    view = next;
    drawTable();
    plays.follow(next, afterGap);
  },
  onLink(up) {
    document.body.dataset.link = up ? "up" : "down";
    // The camera's link has no heartbeat of its own, and whatever broke this one may have left it half open.
    if (up && view) camera?.reconnect();
  },
});

addEventListener("resize", refit);
document.fonts.addEventListener("loadingdone", () => {
  forgetMeasurements();
  refit();
});
// Fetched now, so that the first name does not change its typeface on air.
document.fonts.forEach((font) => font.load().catch(() => {}));

function addCamera() {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  canvas.className = "camera";
  document.documentElement.classList.add("with-camera");
  return followCamera(canvas);
}

function drawTable() {
  const page = { width: innerWidth, height: innerHeight };
  if (view && page.width && page.height) table.show(view.cards, fitInside(view.picture ?? page, page), page);
}

function refit() {
  table.forgetLayout();
  drawTable();
  plays.refit();
}

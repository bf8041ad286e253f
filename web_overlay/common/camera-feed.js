import { Link } from "./link.js";

/**
 * Paints the camera's pictures on a canvas. The last one stays while the camera or the server is away.
 *
 * @param {HTMLCanvasElement} canvas
 */
export function followCamera(canvas) {
  /** @type {Blob | null} */
  let newest = null;
  let painting = false;

  const link = new Link("ws/camera", {
    onOpen: () => link.send("next"),
    onMessage(data) {
      if (typeof data === "string") return;
      link.send("next");
      newest = data;
      if (!painting) paintUntilCaughtUp();
    },
  });

  async function paintUntilCaughtUp() {
    painting = true;
    while (newest) {
      const jpeg = newest;
      newest = null;
      const picture = await createImageBitmap(jpeg).catch(() => null);
      if (picture) paint(canvas, picture);
    }
    painting = false;
  }

  return link;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} picture
 */
function paint(canvas, picture) {
  if (canvas.width !== picture.width || canvas.height !== picture.height) {
    canvas.width = picture.width;
    canvas.height = picture.height;
  }
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
}

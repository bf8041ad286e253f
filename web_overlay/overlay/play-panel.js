/** @import { Play } from "../common/view.js" */
import { create, setText } from "./dom.js";

const NAME_SCALES = [1, 0.9, 0.8, 0.7, 0.6, 0.5];
const RULES_SCALES = [1, 0.92, 0.84]; // Any smaller could not be read on a phone, so the text is left out instead.

/** One play, large: the card's picture, with its player, name and rules text beneath. */
export class PlayPanel {
  #image = create("img", "play-image");
  #player = create("div", "play-player");
  #name = create("div", "play-name");
  #rules = create("div", "play-text");
  element = create("figure", "play", create("figcaption", "play-caption", this.#player, this.#name, this.#rules));
  #content = "";
  #loading = false;

  /**
   * Starts loading the picture, so that it is there when the play's turn comes.
   *
   * @param {Play} play
   * @param {string} playerName
   * @param {() => void} onReady Called when the picture has arrived, or failed to.
   */
  constructor(play, playerName, onReady) {
    this.play = play;
    this.#image.alt = "";
    this.#image.onload = this.#image.onerror = () => {
      if (this.#image.naturalWidth) this.element.prepend(this.#image);
      else this.#image.remove();
      this.#loading = false;
      this.fit();
      onReady();
    };
    this.update(play, playerName);
  }

  get isReady() {
    return !this.#loading;
  }

  /**
   * @param {Play} play
   * @param {string} playerName
   */
  update(play, playerName) {
    this.play = play;
    const content = JSON.stringify([play.name, play.text, play.image, playerName]);
    if (content === this.#content) return;
    this.#content = content;

    setText(this.#player, playerName);
    setText(this.#name, play.name ?? "");
    setText(this.#rules, play.text ?? "");
    if (!play.image) {
      this.#image.removeAttribute("src");
      this.#image.remove();
      this.#loading = false;
    } else if (play.image !== this.#image.getAttribute("src")) {
      this.#image.src = play.image;
      this.#loading = true;
    }
    this.fit();
  }

  /** Shrinks the words until the panel fits its spotlight. Nothing is cut short. */
  fit() {
    const spotlight = this.element.parentElement;
    if (!spotlight) return;
    shrinkUntil(this.#player, NAME_SCALES.slice(0, 4), () => lineCount(this.#player) <= 1);
    if (!shrinkUntil(this.#name, NAME_SCALES.slice(0, 3), () => lineCount(this.#name) <= 1)) {
      shrinkUntil(this.#name, NAME_SCALES.slice(1), () => lineCount(this.#name) <= 2);
    }
    this.#rules.hidden = false;
    const fits = () => this.element.offsetHeight <= spotlight.clientHeight;
    this.#rules.hidden = !shrinkUntil(this.#rules, RULES_SCALES, fits);
  }
}

/**
 * @param {HTMLElement} element
 * @param {number[]} scales
 * @param {() => boolean} fits
 * @returns {boolean} False if even the last scale is too large. The element is left at that one.
 */
function shrinkUntil(element, scales, fits) {
  return scales.some((scale) => {
    element.style.setProperty("--scale", String(scale));
    return fits();
  });
}

/** @param {HTMLElement} element */
function lineCount(element) {
  return Math.round(element.offsetHeight / parseFloat(getComputedStyle(element).lineHeight));
}

/** @import {Picture, Scene, Scenery, View} from "./replies.js" */
/** @import {Board} from "./board.js" */
import { animate, isStill, layer } from "./dom.js";

/** In milliseconds: one scene takes between the first two, so that a long story takes about the third. */
const [QUICKEST, SLOWEST, WHOLE] = [90, 240, 2600];
const THROW_MILLISECONDS = 380;

/** Takes the board from one view to the next, through whatever happened between them. */
export class Playback {
  /** @type {{scenery: Scenery, view: View} | null} */ #shown = null;
  /** Those of the scene that is playing. @type {Animation[]} */
  #animations = [];
  /** The story that is playing, if one is. @type {Scene[] | null} */
  #playing = null;
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** Resolves once the board is at rest. @param {Scenery} scenery @param {View} view */
  async show(scenery, view) {
    this.skip();
    const before = this.#shown?.scenery === scenery ? this.#shown.view : null;
    this.#shown = { scenery, view };
    const isSame = view.cursor === before?.cursor && view.taken === before.taken;
    const start = view.story.slice(0, -1).findLastIndex(({ picture }) => picture.look === before?.picture.look);
    const story = start < 0 || isSame || isStill() ? [] : view.story.slice(start + 1);
    const isThrow = before?.cursor === view.cursor - 1 && view.history[before.cursor].is_throw;
    const duration = Math.max(QUICKEST, Math.min(SLOWEST, WHOLE / story.length));

    this.#setPlaying(story);
    if (isThrow) {
      layer("over").innerHTML = view.picture.over;
      this.#animations = this.#tumble();
      if (story.length > 0 && !(await this.#rest(story))) return;
    }
    for (const { picture, journeys, counted } of story) {
      this.#animations = [...this.#draw(picture, journeys, duration), ...counted.map((square) => this.#flash(square, duration))];
      if (!(await this.#rest(story))) return;
    }
    this.#setPlaying(null);
    // To draw the dice again would stop them.
    this.#animations.push(...this.#draw(view.picture, null, before ? undefined : 0, isThrow && story.length === 0));
    await this.#rest(null);
  }

  /** Goes straight to the end, as when a player wants to move. */
  skip() {
    if (this.#playing && this.#shown) this.#animations.push(...this.#draw(this.#shown.view.picture, null, 0));
    this.#setPlaying(null);
    for (const animation of this.#animations.splice(0)) animation.finish();
  }

  /** @param {Scene[] | null} story */
  #setPlaying(story) {
    this.#playing = story;
    this.#board.svg.classList.toggle("playing", story !== null && story.length > 0);
  }

  /** Waits for the animations. Returns whether `story` is still the one that is playing. @param {Scene[] | null} story */
  async #rest(story) {
    await Promise.allSettled(this.#animations.map(({ finished }) => finished));
    return this.#playing === story;
  }

  /** @param {Picture} picture @param {[string, string][] | null} journeys @param {number} [duration] */
  #draw({ beneath, pieces, over }, journeys, duration, keepsOver = false) {
    layer("beneath").innerHTML = beneath;
    if (!keepsOver) layer("over").innerHTML = over;
    return this.#shown ? this.#board.pieces.show(this.#shown.scenery, pieces, journeys, duration) : [];
  }

  /** @param {string} square @param {number} duration */
  #flash(square, duration) {
    const mark = layer("flashes").appendChild(this.#board.cell(square, "flash"));
    const animation = animate(mark, [{ opacity: 1 }, { opacity: 0.3 }], { duration });
    void animation.finished.then(() => mark.remove());
    return animation;
  }

  #tumble() {
    const frames = [{ transform: "rotate(-300deg) scale(.3)" }, { transform: "none" }];
    return [...layer("over").querySelectorAll(".die")].map((die, index) => animate(die, frames, { duration: THROW_MILLISECONDS + 60 * index, easing: "ease-out" }));
  }
}

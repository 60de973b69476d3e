/** The names of the site's files. scripts/site writes this module. */
declare const built: {
  engine: string;
  /** The reply to `gallery`, which is the same every time. */
  gallery: string;
  /** The games that the site was made with, as a zip file. */
  games: string | null;
  /** A downloaded page, without its engine and its game. */
  page: string;
};
export default built;

/** The site's files. scripts/site writes this module. */
declare const listing: {
  /** Changes with any of them. */
  version: string;
  /** Each has the hash of its contents in its name. */
  fixed: string[];
  changing: string[];
};
export default listing;

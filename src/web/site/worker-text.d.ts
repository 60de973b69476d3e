/** worker.js, bundled. scripts/site writes this module. */
declare const text: string;
export default text;

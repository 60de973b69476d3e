export * from "../../../scripts/codemirror/index.js";

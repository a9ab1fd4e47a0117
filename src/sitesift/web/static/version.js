import { pageOf } from "./frames.js";

pageOf(document.querySelector("iframe"));

// Builds each page of a JSON list on stdin as MDX, and prints the text that each one shows.
import { text } from "node:stream/consumers";
import { evaluateSync } from "@mdx-js/mdx";
import gfm from "remark-gfm";

const jsx = (tag, props) =>
  typeof tag === "function" ? tag(props) : [props.children].flat().join("");
const runtime = { Fragment: "div", jsx, jsxs: jsx, remarkPlugins: [gfm] };

const pages = JSON.parse(await text(process.stdin));
console.log(JSON.stringify(pages.map((page) => evaluateSync(page, runtime).default({}))));

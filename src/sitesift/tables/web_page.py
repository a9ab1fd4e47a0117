"""One self-contained HTML page, whose table sorts at a click on a column's name."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from hashlib import sha256
from html import escape
from typing import BinaryIO

from sitesift.lexicon.values import parse_date, parse_price
from sitesift.tables.cells import Row, as_text

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
body { margin: 1.5rem }
table { border-collapse: collapse }
th, td { padding: .4rem .8rem; max-width: 40rem; text-align: start; vertical-align: top }
td { border-top: 1px solid #8884; overflow-wrap: break-word }
th { position: sticky; top: 0; background: Canvas; white-space: nowrap }
tbody tr:hover { background: #8881 }
button { padding: 0; border: 0; background: none; font: inherit; cursor: pointer }
[aria-sort=ascending] button::after { content: " ▲" }
[aria-sort=descending] button::after { content: " ▼" }
"""
_SCRIPT = """
const body = document.querySelector("tbody"), heads = document.querySelectorAll("th");
const words = new Intl.Collator(undefined, {numeric: true}).compare;
heads.forEach((head, column) => head.addEventListener("click", () => {
  const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  heads.forEach(other => other.removeAttribute("aria-sort"));
  head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const rows = Array.from(body.rows, row => {
    const text = row.cells[column].textContent, value = Number(row.cells[column].dataset.value);
    return {row, text, value, rank: !text ? 2 : Number.isNaN(value) ? 1 : 0};
  });
  rows.sort((a, b) => a.rank - b.rank || sign * (a.value - b.value || words(a.text, b.text)));
  body.replaceChildren();
  rows.forEach(({row}) => body.append(row));
}));
"""
_LINK = re.compile(r"https?://\S+", re.IGNORECASE)
_AMOUNT = re.compile(r"[^\d\s]{0,3} ?\d[\d\s.,'’-]*\D{0,6}")  # Not a name that has a number in it.


def write(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    heads = "".join(f'<th scope="col"><button>{escape(as_text(name))}</button></th>' for name in columns)
    policy = f"default-src 'none'; style-src {_hash_source(_STYLE)}; script-src {_hash_source(_SCRIPT)}"
    stream.write(
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<title>sitesift table</title>\n<style>{_STYLE}</style>\n"
        f"<table>\n<thead><tr>{heads}</tr></thead>\n<tbody>\n".encode()
    )
    for row in rows:
        stream.write(f"<tr>{''.join(_cell(as_text(row.get(name))) for name in columns)}</tr>\n".encode())
    stream.write(f"</tbody>\n</table>\n<script>{_SCRIPT}</script>\n</html>\n".encode())


def _cell(text: str) -> str:
    shown = escape(text)
    if _LINK.fullmatch(text):
        return f'<td><a href="{shown}" rel="noreferrer">{shown}</a></td>'
    if day := parse_date(text):
        return f'<td data-value="{day.toordinal()}">{shown}</td>'
    if _AMOUNT.fullmatch(text) and (price := parse_price(text)):
        return f'<td data-value="{price.amount}">{shown}</td>'
    return f"<td>{shown}</td>"


def _hash_source(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"

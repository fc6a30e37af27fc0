"""A generated news site on loopback. It prints its port, and serves until it is killed.

python -m benchmarks.news_site REPORTS
"""

import random
import sys
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate, product

PER_LISTING = 50
_WORDS = [
    "".join(parts)
    for parts in product(
        *[["ba", "do", "gu", "ki", "le", "mo", "nu", "ra", "se", "ti", "vo", "za"]] * 4
    )
]
random.Random(0).shuffle(_WORDS)
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_MENU = "".join(f'<li><a href="/page/{n}">Section {n}</a></li>' for n in range(30))


def _words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS, cum_weights=_ZIPF, k=count)).capitalize()


def _link(number: int) -> str:
    return f'<h3><a href="/news/{100_000 + number}">{_words(random.Random(number), 7)}</a></h3>'


def report(number: int, total: int) -> str:
    chance = random.Random(number)
    headline = _words(chance, 7)
    day = date(2026, 1, 1) + timedelta(number * 90 // total)
    body = "".join(f"<p>{_words(chance, 22)}. {_words(chance, 25)}.</p>" for _ in range(10))
    related = "".join(_link(chance.randrange(total)) for _ in range(8))
    return (
        f'<html lang="sr"><head><title>{headline} | Site</title>'
        f'<meta property="article:published_time" content="{day}T08:00:00Z"></head><body>'
        f"<nav><ul>{_MENU}</ul></nav><article><h1>{headline}</h1>"
        f'<p class="lead">{_words(chance, 18)}.</p>{body}</article><aside>{related}</aside>'
    )


def listing(page: int, total: int) -> str:
    numbers = range(page * PER_LISTING, min((page + 1) * PER_LISTING, total))
    more = f'<a rel="next" href="/page/{page + 1}">Next</a>' if numbers else ""
    return (
        f"<html><body><nav><ul>{_MENU}</ul></nav><h1>News</h1>{''.join(map(_link, numbers))}{more}"
    )


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # Or each small response waits 40 ms for an acknowledgement.
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        total, (_, kind, number) = int(sys.argv[1]), [*self.path.split("/"), ""][:3]
        body = b""
        if kind == "news":
            body = report(int(number) - 100_000, total).encode()
        elif kind == "page":
            body = listing(int(number), total).encode()
        self.send_response(200 if body else 404)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()

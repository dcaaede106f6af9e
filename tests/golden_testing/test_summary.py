"""The Markdown summary, as a CommonMark parser reads it."""

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from render.golden.summary import Entry, as_markdown

PIECES = ["`", "```", "~~~", " ", "    ", "<b>", "*a*", "[a](b)", "&amp;", "\\", "|", "# ", "é"]
ESCAPES = {"\n": "\\n", "\r": "\\r", "\x1b": "\\x1b", "\udcff": "\\udcff", "\u2028": "\\u2028"}
texts = st.lists(st.sampled_from([*PIECES, *ESCAPES])).map("".join).filter(str.strip)


def shown(text):
    return text.translate(str.maketrans(ESCAPES))


@given(texts, texts, texts)
def test_names_stay_text(subject, title, detail):
    markdown = as_markdown(subject, [Entry("added", title, f"a{detail}\nb".replace("\n", "\n:"))])
    blocks = MarkdownIt("js-default", {"html": True}).parse(markdown.encode().decode())
    inline = [token for block in blocks for token in block.children or []]
    assert [t.content for t in inline if t.type == "code_inline"] == [shown(subject), shown(title)]
    assert "".join(t.content for t in inline if t.type == "text") == ": 1 addedadded "
    (fenced,) = (block.content for block in blocks if block.type == "fence")
    assert fenced == "\n:".join(map(shown, f"a{detail}\nb".split("\n"))) + "\n"


def test_a_long_summary_fits_a_comment_and_counts_the_rest():
    markdown = as_markdown("all", [Entry("changed", "é" * 50, "x" * 99)] * 5000, "Accept them.")
    assert len(markdown.encode()) < 65_536
    assert "5,000 changed" in markdown
    assert markdown.endswith(f"{5000 - markdown.count('**changed**'):,} changed.\n\nAccept them.\n")

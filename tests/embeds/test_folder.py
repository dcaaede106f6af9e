"""What an embed writes, what it calls its files, and what a rerun removes."""

import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

import render
from outside import ROOT
from viewing import assert_same, pictures

SMALL = "day11 --frames 1 --scale 5"


def names(folder):
    return {path.name for path in Path(folder).glob("[!.]*")} - {"embed.html", "embed.md"}


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).iterdir()}


def mentioned(folder):
    return set(re.findall(r'(?:src|srcset)="(.*?)"', Path(folder, "embed.html").read_text("utf-8")))


def test_the_files(tmp_path):
    tmp_path /= "day11"
    render.day11(frames=5, theme="ember").embed(tmp_path)
    for page, theme in [("dark", "ember"), ("light", "paper")]:
        expected = render.day11(frames=5, theme=theme)
        sizes = [expected.save(tmp_path / f"x.{kind}").bytes for kind in ("gif", "png", "webp")]
        written = list(tmp_path.glob(f"day11-{page}.*"))
        assert {path.stat().st_size for path in written} == {sizes[0], min(sizes)}
        for path in written:
            assert_same(pictures(path), expected)
        assert_same(pictures(tmp_path / f"day11-{page}-poster.png"), list(expected)[-1:])
    assert "from step 0 to step 5, with 106 flashes" in (tmp_path / "embed.md").read_text("utf-8")


def test_flashing_is_refused_unless_allowed(cli):
    line = "day20 --color-by value --frames 9 --fps 10 --scale 10 --embed post"
    assert "--allow-flashing" in cli(line).refusal
    assert not Path("post").exists()
    assert cli(f"{line} --allow-flashing").err.startswith("warning: ")
    assert Path("post/embed.html").exists()


@pytest.mark.parametrize(
    ("folder", "stem"),
    [
        ("cave", "cave"),
        ("docs/octopuses", "octopuses"),
        ("posts/day11/images", "day11-images"),
        ("content/posts/2021/day20/images", "2021-day20-images"),
        ("images", "my-blog-images"),
        ("../2021/cave", "2021-cave"),
        ("../repository/posts/day11/part1", "day11-part1"),
        ("../repository/docs/images", "docs-images"),
        ("../elsewhere/static/img", "elsewhere-static-img"),
        ("~/images", "images"),
        ("my figure, #1", "my-figure-1"),
        ("v1.2_b", "v1-2_b"),
        ("---", "day11"),
        ("été", "été"),
        ("e\u0301te\u0301 2", "été-2"),
        ("日本", "日本"),
        ("a" * 70 + "/b", "a" * 54 + "-b"),
    ],
)
def test_files_are_named_after_the_folders_path(cli, tmp_path, monkeypatch, folder, stem):
    (blog := tmp_path / "sam/my blog").mkdir(parents=True)
    (tmp_path / "sam/repository/.git").mkdir(parents=True)
    monkeypatch.chdir(blog)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(blog.parent))
    assert cli(SMALL, f"--embed={folder}").err == ""
    assert f"{stem}-dark.gif" in names(Path(folder).expanduser())


@pytest.mark.parametrize(
    "name", ["cave-dark.gif", "cave-light-poster.png", "embed.md", "embed.html"]
)
@pytest.mark.parametrize("earlier", [False, True])
def test_a_file_of_the_users_is_never_replaced(cli, name, earlier):
    if earlier:
        cli(f"{SMALL} --embed cave")
    Path("cave").mkdir(exist_ok=True)
    with Path("cave", name).open("ab") as file:
        file.write(b"mine")
    before = contents("cave")
    assert f"{name}: gridreel did not write this" in cli(f"{SMALL} --embed cave").refusal
    assert contents("cave") == before


def test_an_edit_inside_a_snippet_is_not_lost(cli):
    cli(f"{SMALL} --embed cave --alt Before")
    Path("cave/embed.md").write_text(Path("cave/embed.md").read_text().replace("Before", "Mine"))
    assert "embed.md: gridreel did not" in cli(f"{SMALL} --embed cave").refusal


def test_a_format_whose_name_is_taken_is_left_out(cli):
    Path("cave").mkdir()
    theirs = [Path(f"cave/cave-dark.{kind}") for kind in ("png", "webp")]
    for path in theirs:
        path.write_text("mine")
    assert cli(f"{SMALL} --embed cave").status == 0
    assert [path.read_text() for path in theirs] == ["mine", "mine"]
    assert not mentioned("cave") & {path.name for path in theirs}


@pytest.mark.parametrize("release", ["88616d4", "e15022c"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_folder_of_an_earlier_release_takes_reruns_and_keeps_its_names(cli, release, newline):
    folder = Path(shutil.copytree(ROOT / "tests/released/stored" / release / "images", "a/images"))
    for frames in (2, 3):
        for snippet in folder.glob("embed.*"):
            snippet.write_text(snippet.read_text("utf-8"), "utf-8", newline=newline)
        assert cli(f"day11 --scale 5 --embed a/images --frames {frames}").status == 0
        assert len(pictures(folder / "images-dark.gif")) == frames + 1
        assert "images-light.gif" in mentioned(folder)


@pytest.mark.parametrize("name", ["images-dark.gif", "images-light-poster.png"])
def test_an_old_snippet_does_not_vouch_for_a_picture_that_was_replaced(cli, name):
    shutil.copytree(ROOT / "tests/released/stored/88616d4/images", "images")
    Image.new("L", (9, 9)).save(f"images/{name}")
    assert f"{name}: gridreel did not" in cli(f"{SMALL} --embed images").refusal


def test_an_edit_inside_an_old_snippet_is_kept(cli):
    shutil.copytree(ROOT / "tests/released/stored/e15022c/images", "images")
    edited = Path("images/embed.md").read_text().replace('alt="', 'alt="Mine. ')
    Path("images/embed.md").write_text(edited)
    assert [cli(f"{SMALL} --embed images").status for _ in range(2)] == [0, 0]
    assert Path("images/.embed.md.old").read_text() == edited


def test_an_old_snippet_vouches_only_for_what_it_shows(cli):
    shutil.copytree(ROOT / "tests/released/stored/88616d4/images", "images")
    Path("images/images.gif").write_text("mine")
    assert "images.gif: gridreel did not" in cli(f"{SMALL} --embed images --plain").err


def test_pictures_without_their_record_and_snippets_take_the_same_run_again(cli):
    cli(f"{SMALL} --embed cave")
    for name in (".gridreel.json", "embed.md", "embed.html"):
        Path("cave", name).unlink()
    assert cli(f"{SMALL} --embed cave").status == 0


def test_names_tell_apart_folders_that_are_called_alike(cli):
    for name in ("day11", "été"):
        assert cli(f"{SMALL} --embed posts/{name}/images --name {name}").err == ""
        assert f"{name}-dark.gif" in names(f"posts/{name}/images")
    assert not names("posts/day11/images") & names("posts/été/images")


def test_a_name_of_ones_own(cli):
    cli(f"{SMALL} --embed images --name 'fig. 1.5, é' --for github")
    assert names("images") == {
        f"fig. 1.5, é-{look}{end}" for look in ("dark", "light") for end in (".gif", "-poster.png")
    }
    assert "fig.%201.5%2C%20%C3%A9-dark.gif" in mentioned("images")


@pytest.mark.parametrize("name", ["", " ", "a/b", "..", "a\\b", "a:b", "a\nb", "\udcff"])
def test_a_bad_name_is_refused(cli, name):
    assert "--name: " in cli(f"{SMALL} --embed post --name", name).refusal
    assert not Path("post").exists()


def test_a_name_needs_an_embed(cli):
    assert "--name does nothing without --embed" in cli(f"{SMALL} --name a").refusal


@pytest.mark.parametrize(
    ("given", "written", "note"),
    [
        ("/100% fun", "/100%25%20fun/", ""),
        ("/a%20b/%2/", "/a%20b/%252/", ""),
        ("/", "/", ""),
        ("https://example.org/é,&copy", "https://example.org/%C3%A9%2C&amp;copy/", ""),
        ("http://[2001:db8::1]:80/[a]", "http://[2001:db8::1]:80/%5Ba%5D/", ""),
        ("{{ site.baseurl }}/my images", "{{ site.baseurl }}/my%20images/", "site generator"),
        ("{{ '/a' | relative_url }}", "{{ '/a' | relative_url }}/", "site generator"),
        ("{% link a %}/", "{% link a %}/", "site generator"),
        ("{static}/a", "%7Bstatic%7D/a/", "took { for part of a folder's name"),
        ("/a?raw=1", "/a%3Fraw=1/", "took ? for part of a folder's name"),
    ],
)
def test_base_urls(cli, given, written, note):
    said = cli(f"{SMALL} --embed post --base-url", given).err
    assert note in said if note else not said
    assert mentioned("post") == {written + name for name in names("post")}


def test_a_template_tag_cannot_end_its_attribute(cli):
    assert 'cannot hold "' in cli(f"{SMALL} --embed post --base-url", '{{ "><b> }}').refusal


def test_alt_text_that_is_not_unicode(cli):
    assert cli(f"{SMALL} --embed post --alt", "\udcff").status == 0


@pytest.mark.parametrize(
    ("first", "second"), [("", "--plain"), ("--plain", ""), ("", "--for github")]
)
@pytest.mark.parametrize("name", ["", "--name fig"])
def test_a_rerun_removes_its_old_pictures(cli, first, second, name):
    cli(f"{SMALL} --embed post {first} {name}")
    before = names("post")
    assert "left" not in cli(f"{SMALL} --embed post {second} {name}").err
    assert names("post") == mentioned("post")
    assert before - names("post")


def test_a_rerun_in_a_renamed_folder(cli):
    cli(f"{SMALL} --embed draft")
    Path("draft").rename("post")
    cli(f"{SMALL} --embed post --plain")
    assert names("post") == mentioned("post") >= {"draft.gif"}


def test_a_rerun_leaves_what_is_the_users(cli):
    cli(f"{SMALL} --embed post")
    shutil.copy("post/post-dark.gif", "post/kept.gif")
    shutil.copy("post/post-dark.gif", "post/post-poster.gif")
    Path("post/post-dark.gif").write_bytes(b"retouched")
    cli(f"{SMALL} -o post/post-light.png")
    said = cli(f"{SMALL} --embed post --plain").err
    assert f"left {Path('post/post-dark.gif')} and 1 more in place" in said
    theirs = {"kept.gif", "post-poster.gif", "post-dark.gif", "post-light.png"}
    assert names("post") == mentioned("post") | theirs


def test_a_rerun_leaves_its_own_input_and_other_outputs(cli):
    cli(f"{SMALL} --embed post")
    cli("frames post/post-dark.gif --plain --embed post -o post/post-light.gif")
    assert names("post") == mentioned("post") | {"post-dark.gif", "post-light.gif"}


def test_figures_of_other_names_share_a_folder(cli):
    cli(f"{SMALL} --embed post")
    unnamed = names("post")
    assert "from an embed of another name" in cli(f"{SMALL} --embed post --name a").err
    cli(f"{SMALL} --embed post --name b")
    of_b = mentioned("post")
    cli(f"{SMALL} --embed post --name a --plain")
    assert names("post") == unnamed | of_b | mentioned("post")


@pytest.mark.parametrize("record", ["", "[]", '{"post-dark.gif": 1}', '{"post-dark.gif": {}}'])
def test_without_a_sound_record_nothing_is_removed(cli, record):
    cli(f"{SMALL} --embed post")
    before = names("post")
    Path("post/.gridreel.json").write_text(record)
    assert "not on record" in cli(f"{SMALL} --embed post --plain").err
    assert names("post") == before | mentioned("post")


def test_a_failed_rerun_removes_nothing(cli):
    cli(f"{SMALL} --embed post")
    before = contents("post")
    assert "seizures" in cli("day20 --frames 9 --fps 10 --scale 10 --plain --embed post").err
    assert contents("post") == before

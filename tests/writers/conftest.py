import pytest

import browser


@pytest.fixture(params=browser.NAMES)
def player(request, browsers, tmp_path):
    """Opens an animation's player in each browser, by default for a reader who has it paused."""
    with browser.revisits(browsers, request.param) as visit:

        def open_player(animation, reduced_motion="reduce", **settings):
            path = animation.save(tmp_path / "a.html").path
            return visit(path, reduced_motion=reduced_motion, **settings)

        yield open_player

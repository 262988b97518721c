from tests.gui.monkey import Monkey


def test_random_use_never_raises_or_shows_a_stale_view(new_app, tmp_path):
    monkey = Monkey(new_app, tmp_path, seed=1)
    monkey.act(250)
    monkey.close_dialogs()
    monkey.check()
    assert len({name for name, detail in monkey.log if detail}) >= 9

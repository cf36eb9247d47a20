"""The review page, used in a real browser as a person would."""

import base64
import io
import wave
from contextlib import ExitStack

import pytest
from fake_corrector import eventually, running
from selenium.webdriver import ActionChains, Keys

LINES = [
    "😀<i>水电废</i>还没交",
    "请沈燕秋到图书管\r\n二楼",
    "这是他的权力",
    "今天天气很好",
    "权力和义务，沈艳秋说",
    "一共十四元水电废",
]


def srt(lines=LINES, **changes):
    cues = (f"{i + 1}\r\n00:00:0{i},000 --> 00:00:0{i},900\r\n{t}\r\n" for i, t in enumerate(lines))
    text = "\ufeff" + "\r\n".join(cues)
    for old, new in changes.items():
        text = text.replace(old, new)
    return text.encode()


def silence(seconds=8):
    with wave.open(stream := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000 * seconds))
    return stream.getvalue()


class Page:
    def __init__(self, browser, folder, stack):
        self.browser, self.folder, self._stack = browser, folder, stack
        self.run = browser.execute_script
        (downloads := folder / "downloads").mkdir()
        behaviour = {"behavior": "allow", "downloadPath": str(downloads)}
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)

    def serve(self, *arguments, port=0):
        command = running("review", "--no-browser", "--port", port, *arguments)
        self.server, self.address = self._stack.enter_context(command)

    def open(self, content=None, *options, name="talk.srt"):
        """Start the command, on a file if there is `content`, and wait for the page."""
        self.file = self.folder / name
        if content:
            self.file.write_bytes(content)
        self.serve(*[self.file] * bool(content), *options)
        self.browser.get(self.address)
        self.wait("#panel h2" if content else "#start .zone")

    def crash(self):
        self.server.kill()
        self.server.wait()

    def texts(self, selector):
        shown = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.run(f"return {shown}.map(e => e.textContent)", selector)

    def wait(self, selector, text=""):
        return eventually(lambda: [each for each in self.texts(selector) if text in each])

    def corrected(self):
        self.wait(".mark.current")
        eventually(lambda: not self.texts("#notice-progress"))

    @property
    def current(self):
        return "".join(self.texts(".mark.current"))

    def click(self, selector):
        self.browser.find_element("css selector", selector).click()

    def press(self, *keys):
        ActionChains(self.browser, 0).send_keys(*keys).perform()

    def with_shift(self, key):
        ActionChains(self.browser, 0).key_down(Keys.SHIFT).send_keys(key).key_up(
            Keys.SHIFT
        ).perform()

    def enter(self):
        self.press(Keys.ENTER)
        eventually(lambda: not self.texts(".cue textarea"))

    def drop(self, files, target="body"):
        script = """
            const dataTransfer = new DataTransfer();
            for (const [name, bytes] of arguments[0]) {
              const content = Uint8Array.from(atob(bytes), c => c.charCodeAt());
              dataTransfer.items.add(new File([content], name));
            }
            for (const kind of ["dragover", "drop"]) {
              const event = new DragEvent(kind, { dataTransfer, bubbles: true, cancelable: true });
              document.querySelector(arguments[1]).dispatchEvent(event);
            }"""
        self.run(script, [[n, base64.b64encode(b).decode()] for n, b in files.items()], target)

    def download(self, button="#download", name="talk.corrected.srt"):
        if not self.texts("#saving"):
            self.press("s")
        self.click(button)
        path = self.folder / "downloads" / name
        content = eventually(lambda: path.exists() and path.read_bytes())
        path.unlink()
        self.press(Keys.ESCAPE)
        return content

    def audio(self, name):
        return self.run(f"return document.querySelector('audio').{name}")


@pytest.fixture
def page(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("ASRFIX_STATE", str(tmp_path / "state"))
    with ExitStack() as stack:
        yield Page(browser, tmp_path, stack)
        browser.get("about:blank")


def test_drop_review_play_reload_and_save(page):
    page.open()
    page.drop({"talk.wav": silence(), "talk.srt": srt()})
    page.corrected()
    assert page.texts("#transcript .when")[:2] == ["00:00", "00:01"]
    assert page.texts("#transcript .changed") == ["废费", "管馆", "废费"]
    page.press("a", "r", "r")
    assert page.current == "权力"

    page.press(" ")
    eventually(lambda: page.audio("played.length") and page.audio("paused"))
    assert 1.5 < page.audio("played.start(0)") <= 2
    assert 2.9 <= page.audio("played.end(0)") < 6

    page.press("2", "a", "u")
    page.browser.refresh()
    page.corrected()
    assert page.texts("#count") == ["4 of 7 decided"]
    assert page.download() == srt(废="费", 的权力="的全力")
    page.press("u")
    assert page.download() == srt(废="费")
    assert not page.texts("#replace")
    loaded = page.run("return performance.getEntriesByType('resource').map(e => e.name)")
    assert all(url.startswith(page.address.partition("?")[0]) for url in loaded)


def test_order_and_all_occurrences(page):
    page.open(srt())
    page.corrected()
    page.with_shift("r")
    assert page.texts("#transcript .decided") == ["废", "废"]
    page.press("o")
    seen = []
    for _ in range(5):
        seen.append(page.current)
        page.press("j")
    assert seen == ["十四", "权力", "权力", "管馆", "燕"]
    page.press("o", Keys.RIGHT, Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
    page.with_shift("2")
    assert page.download() == srt(管="馆", 权力="全力")
    page.press("u", "u")
    assert page.texts("#count") == ["0 of 7 decided"]


def test_what_is_typed_becomes_a_term(page):
    page.open(srt())
    page.corrected()
    page.press("j", "e")
    cdp = page.browser.execute_cdp_cmd
    cdp("Input.imeSetComposition", {"text": "yan", "selectionStart": 3, "selectionEnd": 3})
    # This Enter is the input method's.
    cdp(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229},
    )
    cdp("Input.insertText", {"text": "砚"})
    page.enter()
    assert "沈砚秋" in page.wait("#notice-action")[0]
    assert "沈艳秋" in page.texts(".doubted")
    page.press("u")
    assert "沈艳秋" not in page.texts(".doubted")
    page.press("e", "砚")
    page.enter()

    page.browser.refresh()
    page.wait(".doubted", "沈艳秋")
    page.click("[data-cue='4'] .mark:last-of-type")
    page.press("a", Keys.UP, Keys.UP, "e", Keys.BACKSPACE, "冷 a<b>")
    page.enter()
    expected = srt(废="费", 管="馆", 燕="砚", 艳="砚", 很好="很冷 a<b>")
    assert page.download() == expected
    assert page.download("#download-terms", "terms.txt").decode() == "沈砚秋\n"


def test_text_that_the_file_cannot_hold_is_refused_at_once(page):
    page.open("水电废\n".encode("gbk"), "--encoding", "gbk", name="a.txt")
    page.corrected()
    page.press("e", "한", Keys.ENTER)
    page.wait(".notice.error", "gbk cannot hold")
    page.press(Keys.ESCAPE)
    assert page.download(name="a.corrected.txt") == "水电费\n".encode("gbk")


def test_decisions_survive_a_crash_and_a_restart(page):
    (audio := page.folder / "a.wav").write_bytes(silence())
    page.open(srt(), "--audio", audio)
    page.corrected()
    page.click("[data-cue='3'] .when")
    eventually(lambda: page.audio("currentTime") > 3)
    page.press("j", "a")
    eventually(lambda: page.run("return Object.values(sessionStorage)") == ["[]"])
    page.crash()
    page.press("a")
    page.wait(".notice.error", "asrfix review")
    page.serve(page.file, port=page.address.split(":")[2].partition("/")[0])
    eventually(lambda: not page.texts("#notice-outbox"))
    page.crash()
    page.open(srt())
    assert page.texts("#transcript .decided") == ["权利", "四十"]


def test_the_input_is_replaced_only_on_request_and_if_unchanged(page):
    page.open(srt())
    page.corrected()
    page.press("a", "r", "r")
    expected = page.download()
    assert page.file.read_bytes() == srt()
    page.file.write_bytes(b"someone else's work")
    page.press("s")
    page.click("#replace")
    page.wait("#saving-result", "has changed")
    assert page.file.read_bytes() == b"someone else's work"
    page.file.write_bytes(srt())
    page.click("#replace")
    page.wait("#saving-result", "Replaced")
    assert page.file.read_bytes() == expected == srt(废="费")
    # The rejected edit is not made again in the new file.
    page.open(expected)
    page.corrected()
    assert page.download() == expected


def test_markup_stays_text(page):
    markup = "<img src=x onerror=alert(1)></div><b>粗</b>&amp;"
    page.open(f"字幕由{markup}水电废提供\n".encode(), name="a&lt;b.txt")
    page.corrected()
    assert page.texts("#name") == ["a&lt;b.txt"]
    assert markup in page.current
    assert page.texts(".choice b") == [
        f"字幕由{markup}水电废提供",
        "(nothing)",
        f"字幕由{markup}水电费提供",
    ]
    assert not page.run("return document.querySelector('img, .text b, b b')")
    assert page.download(name="a&lt;b.corrected.txt").decode() == f"字幕由{markup}水电费提供\n"


def test_dropped_terms_correct_again_and_keep_decisions(page):
    page.open(srt())
    page.corrected()
    page.press("r")
    page.drop({"list.txt": b"a ->"}, "#files [data-role=terms]")
    page.wait(".notice.error", "list.txt:1: a rule")
    page.drop({"热词.txt": "沈砚秋".encode()})
    page.wait(".changed", "燕砚")
    assert page.texts("#transcript .decided") == ["废"]
    page.click("#open-files")
    page.click("#files .file button")
    page.wait(".doubted", "燕")


def test_references_come_by_drop_or_option(page):
    page.open()
    page.drop({"notes.md": "# 沈砚秋".encode(), "talk.txt": "沈燕秋".encode()})
    page.wait(".changed", "燕砚")
    (notes := page.folder / "notes.txt").write_text("沈砚秋", "utf-8")
    for option in ("--reference", "--also"):
        page.open(f"沈燕秋{option}".encode(), option, notes, name="talk.txt")
        page.wait(".changed", "燕砚")


def test_progress_and_errors_say_what_happens(page, hold):
    page.open(srt(["wait 水电废"]), "--model", model := page.folder / "model")
    page.wait(".notice.error", "no such model")
    model.mkdir()
    page.click(".notice button")
    page.wait(".notice", "Correcting: 0 of 1")
    hold.unlink()
    page.corrected()
    page.press(" ")
    page.wait(".notice", "Drop the recording")
    page.drop({"a.mp3": b"no sound"})
    page.wait(".notice.error", "cannot play a.mp3")

    page.click("#home")
    page.wait("#recent a", "talk.srt")
    page.drop({"bad.srt": b"no times"})
    page.wait(".notice.error", "bad.srt:1: ")
    page.click("#language")
    page.wait("#start h2", "校对")
    assert page.wait("#recent a") == ["talk.srt"]
    page.browser.get(page.address.partition("?")[0])
    page.wait(".notice.error", "完整地址")

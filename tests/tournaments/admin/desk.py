"""The admin site as a browser without JavaScript uses it: fill in a page's form, press a button."""

from html.parser import HTMLParser
from urllib.parse import urljoin

from django.test import Client


class _Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.text, self._open = [], [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({"action": given.get("action", ""), "values": {}, "buttons": []})
        if not self.forms or "disabled" in given:
            self._open = None
            return
        values, name = self.forms[-1]["values"], given.get("name")
        if tag == "input" and given.get("type") != "file":
            if given.get("type") not in ("radio", "checkbox") or "checked" in given:
                values[name] = given.get("value", "on" if "checked" in given else "")
        elif tag in ("select", "textarea"):
            self._open = tag, name
        elif tag == "option" and self._open:
            if "selected" in given or self._open[1] not in values:
                values[self._open[1]] = given["value"]
        elif tag == "button":
            self._open = tag, name
            self.forms[-1]["buttons"].append(["", {name: given["value"]} if name else {}])

    def handle_endtag(self, tag):
        if self._open and tag == self._open[0]:
            self._open = None

    def handle_data(self, data):
        self.text.append(data)
        if self._open and self._open[0] == "textarea":
            self.forms[-1]["values"][self._open[1]] = data.removeprefix("\n")
        elif self._open and self._open[0] == "button":
            self.forms[-1]["buttons"][-1][0] += data


class Page:
    def __init__(self, desk, url, response):
        assert response.status_code == 200, (url, response.status_code)
        for hop, _ in response.redirect_chain:
            url = urljoin(url, hop)
        self.desk, self.url, self.html = desk, url, response.content.decode()
        parsed = _Forms(self.html)
        self.forms, self.text = parsed.forms, " ".join("".join(parsed.text).split())

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"{self.url}: {self.text}"

    def press(self, label, values=None, **more):
        """The button with that label, or else the first whose label begins so."""
        buttons = [(text.strip(), sent, f) for f in self.forms for text, sent in f["buttons"]]
        for text, sent, form in sorted(buttons, key=lambda button: button[0] != label):
            if text.startswith(label):
                url = urljoin(self.url, form["action"])
                data = form["values"] | sent | (values or {}) | more
                response = self.desk.client.post(url, data, follow=True)
                self.desk.settle()
                return Page(self.desk, url, response)
        raise AssertionError(f"No button {label!r} on {self!r}")


class Desk:
    def __init__(self, organiser, settle):
        self.client, self.settle = Client(), settle
        self.client.force_login(organiser)

    def open(self, url):
        return Page(self, url, self.client.get(url, follow=True))

    def at(self, event, route=""):
        return self.open(f"/admin/tournaments/tournament/{event.id}/{route}")

    def entrant(self, event, name):
        return self.at(event, f"entrants/{event.model.entries.get(player__name=name).pk}/")

    def match(self, event, *names):
        return self.at(event, f"matches/{event.between(*names)['id']}/")

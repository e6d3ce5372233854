//! The page of `ferz review --html`, in Chromium. It needs `chromedriver` on the PATH.

mod common;

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

// WebDriver's codes for the keys.
const RIGHT: &str = "\u{e014}";
const LEFT: &str = "\u{e012}";
const END: &str = "\u{e010}";

struct Browser {
    driver: Child,
    session: String,
    agent: ureq::Agent,
}

impl Browser {
    fn start() -> Option<Self> {
        let Ok(driver) = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn() else {
            eprintln!("skipped: chromedriver is not on the PATH");
            return None;
        };
        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut browser = Self { driver, session: String::new(), agent };
        let mut log = BufReader::new(browser.driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port =
            log.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        browser.session = format!("http://127.0.0.1:{port}/session");
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --window-size=1200,800";
        // Chromium's sandbox refuses to start for root.
        let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
        let args: Vec<_> = flags.split(' ').chain(is_root.then_some("--no-sandbox")).collect();
        let created = browser
            .post("", json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": args}}}}));
        browser.session += &format!("/{}", created["sessionId"].as_str().unwrap());
        Some(browser)
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let mut response = self.agent.post(format!("{}{path}", self.session)).send(body.to_string()).unwrap();
        let mut reply: Value = serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
        assert!(response.status().is_success(), "{path}: {reply}");
        reply["value"].take()
    }

    fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    fn text(&self, selector: &str) -> Value {
        self.evaluate(&format!("document.querySelector('{selector}').textContent"))
    }

    fn count(&self, selector: &str) -> Value {
        self.evaluate(&format!("document.querySelectorAll('{selector}').length"))
    }

    /// Such as "white q", or null.
    fn man_on(&self, square: &str) -> Value {
        let man = format!("document.querySelector('[data-square={square}]')");
        self.evaluate(&format!("{man} && {man}.classList[1] + ' ' + {man}.getAttribute('href')[1]"))
    }

    fn click(&self, selector: &str) {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = found.as_object().and_then(|element| element.values().next()?.as_str()).unwrap();
        self.post(&format!("/element/{id}/click"), json!({}));
    }

    fn press(&self, key: &str) {
        let strokes = ["keyDown", "keyUp"].map(|stroke| json!({"type": stroke, "value": key}));
        self.post("/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": strokes}]}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}

#[test]
fn the_page_steps_through_a_game_and_names_stay_text() {
    let Some(browser) = Browser::start() else { return };
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("review.html");
    let markup = "</script><img src=x onerror=document.title=1><!--";
    let games = format!(
        "[White \"<script>\"] [Black \"{markup}\"] 1. e4 {{{markup}}} e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n\
        [White \"Second\"] [FEN \"4k3/8/8/8/8/8/8/R3K3 b - - 0 30\"] 30... Kd7 *"
    );
    common::ferz(&["review", "--depth", "6", "--html", page.to_str().unwrap(), "-"], games).success();
    browser.post("/url", json!({"url": format!("file://{}", page.display())}));

    assert_eq!([browser.text("#white"), browser.text("#black")], ["<script>", markup]);
    assert_eq!(browser.evaluate("document.title"), format!("<script> – {markup}"));
    assert_eq!([browser.count("img"), browser.count("script"), browser.count(".man")], [0, 3, 32]);

    browser.press(RIGHT);
    assert_eq!([browser.man_on("e2"), browser.man_on("e4")], [Value::Null, "white p".into()]);
    assert_eq!([browser.text("#played"), browser.text("#comments")], ["1. e4", markup]);
    browser.click("#forward");
    assert_eq!(browser.man_on("e5"), "black p");
    browser.press(END);
    assert_eq!(
        [browser.man_on("f7"), browser.text("#remark")],
        ["white q", "White wins after 4. Qxf7#: Black is checkmated."]
    );
    assert_eq!(browser.count(".arrow"), 0);

    browser.press(LEFT);
    assert_eq!([browser.text("#played"), browser.man_on("f6")], ["3… Nf6??", "black n"]);
    assert_eq!(
        [browser.count(".arrow"), browser.count("#graph .blunder"), browser.count("#moves .blunder")],
        [1, 1, 1]
    );
    browser.click("#better button");
    assert_eq!(browser.text("#better [aria-current]"), browser.text("#better button"));
    assert_eq!(browser.count(".arrow"), 0);
    browser.click("#ply-3");
    assert_eq!([browser.man_on("h5"), browser.man_on("b8")], ["white q", "black n"]);
    browser.click("#first");
    browser.click("#graph");
    assert!(
        ["2… Nc6", "2. Qh5"].iter().any(|&middle| browser
            .text("#played")
            .as_str()
            .unwrap()
            .starts_with(middle))
    );

    browser.click("#games option:last-child");
    browser.press(RIGHT);
    assert_eq!([browser.text("#white"), browser.man_on("d7")], ["Second", "black k"]);
}

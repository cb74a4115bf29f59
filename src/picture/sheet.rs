//! Several pictures in one document.

use std::fmt::Write;

use super::outline::Units;
use super::svg::{self, Content, Frame};
use super::{Picture, Spot};

const GAP: f64 = 1.0;
const CAPTION_SIZE: f64 = 0.4;
const CAPTION_HEIGHT: f64 = 0.8;

/// Pictures side by side in rows, each over its caption, as one SVG document.
#[derive(Default)]
pub struct Sheet {
    /// That of the first picture.
    title: String,
    panels: Vec<Panel>,
}

struct Panel {
    caption: String,
    body: String,
    frame: Frame,
}

impl Sheet {
    /// Adds a picture. Its caption may be empty.
    pub fn add(&mut self, caption: &str, picture: &Picture) {
        if self.is_empty() {
            self.title.clone_from(&picture.title);
        }
        let (body, frame) = svg::body(picture);
        self.panels.push(Panel { caption: caption.into(), body, frame });
    }

    /// The number of pictures.
    pub fn len(&self) -> usize {
        self.panels.len()
    }

    /// Whether there is no picture yet.
    pub fn is_empty(&self) -> bool {
        self.panels.is_empty()
    }

    /// The document. A picture that is alone has no caption.
    pub fn svg(&self) -> String {
        if let [only] = &self.panels[..] {
            return svg::document(&self.title, only.frame, &only.body);
        }
        let greatest = |length: fn(&Panel) -> f64| self.panels.iter().map(length).fold(0.0, f64::max);
        let width = greatest(|panel| panel.frame.size().x.max(svg::text_width(&panel.caption, CAPTION_SIZE)));
        let height = greatest(|panel| panel.frame.size().y);
        let below = greatest(|panel| if panel.caption.is_empty() { 0.0 } else { CAPTION_HEIGHT });
        // No wider than it is tall, like a page, once there is more than one row.
        let columns = if self.len() <= 3 { self.len().max(1) } else { self.len().isqrt() };
        let corner =
            |col: usize, row: usize| Spot::new(col as f64 * (width + GAP), row as f64 * (height + below + GAP));
        let mut body = String::new();
        for (position, panel) in self.panels.iter().enumerate() {
            let foot = corner(position % columns, position / columns) + Spot::new(width / 2.0, height);
            let shift = foot - Spot::new(panel.frame.last.x - panel.frame.size().x / 2.0, panel.frame.last.y);
            _ = writeln!(body, "<g transform=\"translate({shift})\">\n{}</g>", panel.body);
            if !panel.caption.is_empty() {
                let [x, y, size] = [foot.x, foot.y + CAPTION_HEIGHT - 0.1, CAPTION_SIZE].map(Units);
                _ = writeln!(body, r#"<text x="{x}" y="{y}" font-size="{size}">{}</text>"#, Content(&panel.caption));
            }
        }
        let last = corner(columns, self.len().div_ceil(columns).max(1)) - Spot::new(GAP, GAP);
        svg::document(&self.title, Frame { first: Spot::default(), last }, &body)
    }
}

impl std::fmt::Debug for Sheet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Sheet").field("pictures", &self.len()).finish_non_exhaustive()
    }
}

//! The design system, and the few shapes that both formats can draw. Lengths are in points.

use serde::Serialize;

use crate::text::Text;

briefwire_domain::scales! {
    /// By its use, as the house style gives its value.
    Colour {
        Primary,
        /// The primary one, where that can be read on the page.
        Lead,
        Soft,
        Light,
        Warning,
        Ink,
        Quiet,
        Rule,
        Pale,
        OnPrimary,
    }
}

pub const BODY_SIZE: f64 = 14.0;
pub const GAP: f64 = 12.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Frame {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Frame {
    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn inset(self, by: f64) -> Self {
        Self {
            x: self.x + by,
            y: self.y + by,
            width: self.width - 2.0 * by,
            height: self.height - 2.0 * by,
        }
    }

    /// Cuts this much off its top, and a gap after it.
    pub fn take_top(&mut self, height: f64) -> Self {
        let top = Self { height, ..*self };
        (self.y, self.height) = (self.y + height + GAP, self.height - height - GAP);
        top
    }

    pub fn take_left(&mut self, width: f64) -> Self {
        let left = Self { width, ..*self };
        (self.x, self.width) = (self.x + width + GAP, self.width - width - GAP);
        left
    }

    pub fn columns(self, count: usize, gap: f64) -> Vec<Self> {
        let width = (self.width + gap) / count.max(1) as f64;
        (0..count)
            .map(|place| Self { x: self.x + width * place as f64, width: width - gap, ..self })
            .collect()
    }

    pub fn rows(self, count: usize, gap: f64) -> Vec<Self> {
        let height = (self.height + gap) / count.max(1) as f64;
        (0..count)
            .map(|place| Self { y: self.y + height * place as f64, height: height - gap, ..self })
            .collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Box,
    /// A box that points to the right.
    Step,
    Up,
    Down,
    Left,
    Right,
    /// By its place among the deck's pictures.
    Picture(usize),
}

#[derive(Debug, Clone, Serialize)]
pub struct Shape {
    pub frame: Frame,
    pub form: Form,
    pub fill: Option<Colour>,
    /// Between its edge and its text.
    pub padding: f64,
    pub text: Option<Text>,
    pub role: Role,
}

/// What PowerPoint makes of a shape.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Plain,
    /// These two take their look from the layout.
    Title,
    Subtitle,
    /// It is left out, as the master or a native chart or table shows the same.
    StandIn,
}

/// How far a step's tip juts out.
pub const TIP: f64 = 10.0;

impl Shape {
    pub fn filled(frame: Frame, form: Form, fill: Colour) -> Self {
        Self { frame, form, fill: Some(fill), padding: 0.0, text: None, role: Role::Plain }
    }

    pub fn text(frame: Frame, text: Text) -> Self {
        Self { fill: None, ..Self::filled(frame, Form::Box, Colour::Pale).with(0.0, text) }
    }

    pub fn card(frame: Frame, fill: Colour, text: Text) -> Self {
        Self::filled(frame, Form::Box, fill).with(GAP, text)
    }

    pub fn standing_in(self) -> Self {
        Self { role: Role::StandIn, ..self }
    }

    pub fn with(self, padding: f64, text: Text) -> Self {
        let room = self.frame.inset(padding);
        let tip = if self.form == Form::Step { TIP / 2.0 } else { 0.0 };
        Self { padding, text: Some(text.fitted(room.width - tip, room.height)), ..self }
    }
}

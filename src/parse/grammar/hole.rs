//! The holes of a template: how each type is read, and how its value enters an event.

use nom::Parser;
use nom::character::complete::{i64 as signed, u32 as unsigned};
use nom::combinator::map;

use crate::parse::status::numbered;
use crate::parse::text::one_line;
use crate::parse::values::{self, Parsed};
use crate::{ByteSize, Component, EventKind, Exit, GpuStatus, Version};

/// How far a hole reaches.
#[derive(Clone, Copy, Debug)]
pub(super) enum Extent {
    /// As far as its parser reads.
    Typed(fn(&str) -> Parsed<'_, Value>),
    /// To the next literal, which must come within so many bytes.
    UpToLiteral(usize),
    /// To the end of the line.
    RestOfLine,
}

/// What a hole holds. Text is cut from the message only if the whole template matches.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Text,
    Integer(i64),
    Version(Version),
    Size(ByteSize),
    Component(Component),
    Exit(Exit),
    Status(GpuStatus),
}

impl Extent {
    /// The hole type of that name.
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "text" => Self::UpToLiteral(300),
            "long" => Self::UpToLiteral(3000),
            "rest" => Self::RestOfLine,
            "word" => Self::Typed(|input| map(values::word, |_| Value::Text).parse(input)),
            "shape" => Self::Typed(|input| map(values::shape, |_| Value::Text).parse(input)),
            "int" => Self::Typed(|input| map(signed, Value::Integer).parse(input)),
            "version" => Self::Typed(|input| map(values::version, Value::Version).parse(input)),
            "cudnn-version" => Self::Typed(|input| map(values::cudnn_version, Value::Version).parse(input)),
            "cuda-version" => Self::Typed(|input| map(values::cuda_version, Value::Version).parse(input)),
            "size" => Self::Typed(|input| map(values::size, Value::Size).parse(input)),
            "component" => Self::Typed(|input| map(values::component, Value::Component).parse(input)),
            "exit" => Self::Typed(|input| map(values::exit_code, Value::Exit).parse(input)),
            "signal" => Self::Typed(|input| map(values::signal, Value::Exit).parse(input)),
            "cuda-status" => Self::Typed(|input| status(Component::Cuda, input)),
            "cudnn-status" => Self::Typed(|input| status(Component::Cudnn, input)),
            "cusolver-status" => Self::Typed(|input| status(Component::Cusolver, input)),
            "xid" => Self::Typed(|input| status(Component::Driver, input)),
            _ => return None,
        })
    }
}

fn status(component: Component, input: &str) -> Parsed<'_, Value> {
    map(unsigned, |number| Value::Status(numbered(component, number))).parse(input)
}

impl Value {
    /// Puts the value in the event's field: typed if the field is of its type, else as `text`.
    ///
    /// Returns whether the event has such a field.
    pub(super) fn store(self, kind: &mut EventKind, field: &str, text: &str) -> bool {
        fn put<T: 'static>(kind: &mut EventKind, field: &str, value: T) -> bool {
            kind.field_mut::<Option<T>>(field).map(|slot| *slot = Some(value)).is_some()
        }
        let is_stored = match self {
            Self::Text => false,
            Self::Integer(value) => put(kind, field, value),
            Self::Version(value) => put(kind, field, value),
            Self::Size(value) => put(kind, field, value),
            Self::Component(value) => put(kind, field, value),
            Self::Exit(value) => put(kind, field, value),
            Self::Status(value) => put(kind, field, value),
        };
        let as_text = |slot: &mut Option<String>| *slot = Some(one_line(text)).filter(|text| !text.is_empty());
        is_stored || kind.field_mut(field).map(as_text).is_some()
    }
}

//! What the paths of installed packages, frames and prompts tell about the system.

use memchr::memmem::Finder;
use nom::Parser;
use nom::bytes::complete::{tag, take_until, take_while_m_n};
use nom::character::complete::{char, one_of};
use nom::combinator::opt;
use nom::sequence::preceded;
use once_cell::sync::Lazy;

use super::found::Found;
use super::text::{line_after, line_before};
use super::values::Parsed;
use crate::{Component, Effect, EventKind, Os, Platform, Version};

/// How far before its `site-packages` a path may start.
const MAX_ROOT: usize = 200;

static PACKAGES: Lazy<Finder<'static>> = Lazy::new(|| Finder::new("-packages"));
static DRIVE: Lazy<Finder<'static>> = Lazy::new(|| Finder::new(r":\"));

/// Frames and prompts. Any other Windows path may be one that was copied into a program on Linux.
const WINDOWS_MARKS: [&str; 5] = [r#"File "C:\"#, r#"File "D:\"#, r#"File "E:\"#, r#"File "F:\"#, r"PS C:\Users"];

const PLATFORM_MARKS: [(&str, Platform); 5] = [
    ("conda", Platform::Conda),
    ("miniforge", Platform::Conda),
    ("mamba", Platform::Conda),
    ("/mnt/c/", Platform::Wsl),
    ("/mnt/d/", Platform::Wsl),
];

/// What the scan must look for.
pub(super) fn phrases() -> impl Iterator<Item = &'static str> {
    ["site-packages", "dist-packages"].into_iter().chain(WINDOWS_MARKS)
}

/// Whether a path that goes on after `before` is an op's origin, which XLA repeats on every line of a dump.
pub(super) fn is_in_op_metadata(before: &[u8]) -> bool {
    let recent = &before[before.len().saturating_sub(MAX_ROOT)..];
    memchr::memrchr2(b'"', b'\n', recent).is_some_and(|quote| recent[..=quote].ends_with(b"source_file=\""))
}

/// Adds what each package path in `text` shows, unless the one before showed the same.
pub(super) fn find_systems(text: &str, found: &mut Vec<Found>) {
    let mut previous = None;
    for at in PACKAGES.find_iter(text.as_bytes()) {
        let before = line_before(text, at, MAX_ROOT);
        if is_in_op_metadata(before.as_bytes()) {
            continue;
        }
        // Only Windows paths commonly hold spaces.
        let is_windows = before.ends_with("\\site");
        let root = before.rsplit(|end| matches!(end, '"' | '\'' | '(') || (end == ' ' && !is_windows)).next();
        let Some(root) = root.filter(|root| root.ends_with("site") || root.ends_with("dist")) else { continue };
        let after = line_after(text, at + PACKAGES.needle().len(), 40);
        let package = after.split(['/', '\\']).find(|part| !part.is_empty()).unwrap_or("");
        if previous.replace((root, package)) != Some((root, package)) {
            let range = at - root.len()..at + PACKAGES.needle().len();
            found.push(Found::new(range, system(root, package), Effect::Continues));
        }
    }
    if previous.is_none() {
        found.extend(DRIVE.find_iter(text.as_bytes()).find_map(|colon| windows_mark(text, colon)));
    }
}

/// The mark whose drive letter stands before `colon`, if one does.
fn windows_mark(text: &str, colon: usize) -> Option<Found> {
    let range = WINDOWS_MARKS.iter().find_map(|mark| {
        let start = colon.checked_sub(mark.find(':')?)?;
        text.get(start..)?.starts_with(mark).then_some(start..start + mark.len())
    })?;
    let kind = EventKind::System { os: Some(Os::Windows), python: None, platforms: Vec::new(), framework: None };
    Some(Found::new(range, kind, Effect::Continues))
}

fn system(path: &str, package: &str) -> EventKind {
    let root = &path.to_ascii_lowercase();
    let os = if root.contains('\\') || root.contains(":/") {
        Some(Os::Windows)
    } else if ["/users/", "/library/", "/opt/homebrew/"].iter().any(|start| root.starts_with(start)) {
        // Some clusters keep homes under /users, which only its capital tells from a Mac's.
        (!path.starts_with("/users/") || root.contains("/library/") || root.contains("/opt/")).then_some(Os::Macos)
    } else {
        (root.starts_with('/') && !root.starts_with("/opt/anaconda")).then_some(Os::Linux)
    };
    let mut platforms: Vec<_> =
        PLATFORM_MARKS.iter().filter(|(mark, _)| root.contains(mark)).map(|&(_, platform)| platform).collect();
    platforms.dedup();
    platforms.extend(package.starts_with("ipykernel").then_some(Platform::Notebook));
    let framework = match package {
        "tensorflow" | "tensorflow_core" => Some(Component::Tensorflow),
        "jax" | "jaxlib" => Some(Component::Jax),
        "keras" | "tf_keras" => Some(Component::Keras),
        "google" => Some(Component::Protobuf),
        "torch" => Some(Component::Pytorch),
        _ => None,
    };
    EventKind::System { os, python: python_version(root), platforms, framework }
}

/// The last `python3.12` or `python39` folder.
fn python_version(mut root: &str) -> Option<Version> {
    let mut version = None;
    while let Ok((rest, _)) = (take_until::<_, _, ()>("python"), tag("python")).parse(root) {
        version = folder_version(rest).ok().map(|(_, version)| version).or(version);
        root = rest;
    }
    Version::parse(&version?)
}

fn folder_version(input: &str) -> Parsed<'_, String> {
    let minor = preceded(opt(char('.')), take_while_m_n(1, 2, |digit: char| digit.is_ascii_digit()));
    (one_of("23"), minor, one_of("/\\-")).map(|(major, minor, _)| format!("{major}.{minor}")).parse(input)
}

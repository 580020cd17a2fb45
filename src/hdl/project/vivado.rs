//! Vivado's project file, the `.xpr`.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::Listing;
use crate::Diagnostic;
use crate::source::Source;

/// An XML element, without its children.
struct Element {
    tag: String,
    attributes: HashMap<String, String>,
    at: Range<usize>,
}

impl Element {
    fn get(&self, attribute: &str) -> &str {
        self.attributes.get(attribute).map_or("", String::as_str)
    }
}

pub(super) fn read(file: &Path, source: &Source) -> Result<Listing, Diagnostic> {
    let elements = elements(source)?;
    // The first run is the synthesis, which chooses among the sets of constraints.
    let constraints = elements.iter().find(|it| it.tag == "Run").map(|run| run.get("ConstrsSet"));
    let own_sources = format!("{}.srcs", file.file_stem().unwrap_or_default().display());
    let (mut listing, mut set) = (Listing::default(), "");
    let mut is_listed = false;
    for element in &elements {
        let value = || element.get("Val").to_owned();
        match (set, &*element.tag, element.get("Name")) {
            (_, "FileSet", name) => {
                let is_idle = constraints.is_some_and(|it| !it.is_empty() && it != name);
                set = Some(element.get("Type"))
                    .filter(|&it| it != "Constrs" || !is_idle)
                    .unwrap_or("idle");
            }
            ("", "Option", "Part") => listing.device = Some(value()),
            ("DesignSrcs", "Option", "TopModule") => listing.top = Some(value()),
            ("DesignSrcs", "Generic", name) => {
                listing.parameters.push((element.at.clone(), name.to_owned(), value()))
            }
            ("DesignSrcs", "Define", name) => listing.macros.push(format!("{name}={}", value())),
            ("DesignSrcs" | "BlockSrcs" | "Constrs", "File", _) => {
                let path = element.get("Path").replace("$PSRCDIR", &own_sources);
                listing.files.push((element.at.clone(), path.replace("$PPRDIR/", "")));
                is_listed = true;
            }
            (_, "File", _) => is_listed = false,
            (_, "Attr", "AutoDisabled" | "UserDisabled") if is_listed && value() == "1" => {
                listing.files.pop();
                is_listed = false;
            }
            _ => {}
        }
    }
    Ok(listing)
}

/// Every element, in the order of the file.
fn elements(source: &Source) -> Result<Vec<Element>, Diagnostic> {
    let (mut reader, mut elements) = (Reader::from_str(&source.text), Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let at = start..reader.buffer_position() as usize;
        let broken = |reason: String| {
            let help = "save the project again in Vivado, or name its folder of sources instead";
            source.error(at.clone(), &format!("this project cannot be read: {reason}"), help)
        };
        let tag = match event.map_err(|error| broken(error.to_string()))? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(elements),
            _ => continue,
        };
        let mut attributes = HashMap::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| broken(error.to_string()))?;
            let value = unescape(&attribute.value).map_err(|error| broken(error.to_string()))?;
            attributes.insert(attribute.key.0.to_owned(), value.into_owned());
        }
        elements.push(Element { tag: tag.name().0.to_owned(), attributes, at });
    }
}

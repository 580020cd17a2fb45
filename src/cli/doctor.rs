//! `gatecade doctor`: the tools and the attached boards, with a remedy for what is missing.

use super::output::print;
use crate::flow::usb::{self, Device};
use crate::tools::Tool;
use crate::{Board, board};

#[derive(clap::Args)]
pub struct Args {}

/// Nobody needs every tool, so a missing one is reported but is no failure.
pub fn run(_: Args) -> anyhow::Result<()> {
    print("Tools");
    // All at once, so that the waits for slow or hung tools do not add up.
    let asked = Tool::ALL.map(|tool| std::thread::spawn(move || describe_tool(tool)));
    asked.into_iter().for_each(|tool| print(tool.join().expect("asking a tool does not panic")));

    let boards = board::BUILT_IN.into_iter().map(|(name, _)| Board::load(name));
    let boards = boards.collect::<Result<Vec<_>, _>>()?;
    let devices = usb::attached(&Vec::from_iter(boards.iter().flat_map(usb_ids).copied()));
    print("\nBoards");
    if devices.is_empty() {
        print("  none found; check that yours is on, and that its cable carries data");
    }
    for device in &devices {
        print(describe_device(device, &boards, std::env::consts::OS));
    }
    Ok(())
}

fn describe_tool(tool: Tool) -> String {
    let (state, detail) = match tool.find().map(|path| (tool.version(&path), path)) {
        Ok((Ok(version), path)) => {
            let version = version.unwrap_or("it does not tell its version".to_owned());
            let found = format!("{version}\n{}", path.display());
            match tool.too_old(&version) {
                Some(advice) => ("old", format!("{found}\n{advice}")),
                None => ("ok", found),
            }
        }
        Ok((Err(error), _)) => ("broken", error.to_string()),
        Err(error) => ("missing", error.to_string()),
    };
    entry(state, &format!("{}, for {}\n{detail}", tool.name, tool.purpose))
}

fn describe_device(device: &Device, boards: &[Board], system: &str) -> String {
    let those = |fits: &dyn Fn(&[String]) -> bool| {
        let fits = |board: &&Board| {
            let programming = board.programming.as_ref();
            programming.is_some_and(|it| it.usb_ids.contains(&device.id) && fits(&it.usb_products))
        };
        let options = boards.iter().filter(fits).map(|board| format!("--board {}", board.name()));
        Some(Vec::from_iter(options).join(" or ")).filter(|options| !options.is_empty())
    };
    let advice = match (those(&|names| device.is_called(names)), those(&<[_]>::is_empty)) {
        (Some(named), _) => format!("use {named}"),
        (None, Some(nameless)) => format!("it may suit {nameless}"),
        (None, None) => "no built-in board has this name".to_owned(),
    };
    if !device.forbidden {
        return entry("ok", &format!("{device}\n{advice}"));
    }
    // A board can change its id as it starts, and the rule must cover each.
    let ids = boards.iter().map(usb_ids).find(|ids| ids.contains(&device.id));
    let remedy = usb::access_remedy(ids.unwrap_or(&[device.id]), system);
    entry("denied", &format!("{device}\n{advice}\nyou may not open it: {remedy}"))
}

fn usb_ids(board: &Board) -> &[board::UsbId] {
    board.programming.as_ref().map_or(&[], |it| &it.usb_ids)
}

fn entry(state: &str, text: &str) -> String {
    format!("  {state:<9}{}", text.replace('\n', &format!("\n{:13}", "")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::flow::usb::tests::device;

    #[test]
    fn a_de1_soc_is_known_by_either_id_and_its_rule_covers_both() {
        let boards = board::BUILT_IN.map(|(name, _)| Board::load(name).unwrap());
        for product in [0x6010, 0x6810] {
            let id = board::UsbId { vendor: 0x09fb, product };
            let blaster = Device { id, forbidden: true, ..device("DE-SoC", "", "001/004") };
            let said = describe_device(&blaster, &boards, "linux");
            assert!(said.contains("it may suit --board de1-soc"), "{said}");
            assert_eq!(["=\"6010\"", "=\"6810\""].map(|it| said.matches(it).count()), [2, 2]);
        }
    }

    #[test]
    fn a_device_gets_its_board_and_if_need_be_the_udev_rule() {
        let boards = board::BUILT_IN.map(|(name, _)| Board::load(name).unwrap());
        let describe = |device| describe_device(&device, &boards, "linux");
        let cu = device("Alchitry Cu V2", "", "001/004");
        assert!(describe(cu.clone()).ends_with("use --board alchitry-cu-v2"));
        assert!(describe(Device { forbidden: true, ..cu }).contains("udev rule"));
        let other = device("Digilent USB Device", "", "001/004");
        assert!(describe(other.clone()).ends_with("use --board basys3 or --board nexys-a7"));
        let unknown = device("Quad RS232-HS", "", "001/004");
        assert!(describe(unknown).ends_with("no built-in board has this name"));
        let blaster = Device { id: board::UsbId { vendor: 0x09fb, product: 0x6001 }, ..other };
        assert!(describe(blaster).contains("it may suit --board de2 or --board de2-27mhz or "));
    }
}

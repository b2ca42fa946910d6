use skillhelm_engine::{methods::Nothing, migrate};
use skillhelm_message::Result;

use crate::terminal::Terminal;

pub fn run(terminal: &Terminal) -> Result<()> {
    let found = migrate::preview(&terminal.call(), Nothing {})?;
    let describe = |_: &_| {
        found
            .items
            .iter()
            .for_each(|item| terminal.line(format_args!("{}  {}", item.manager, terminal.pick(&item.description))))
    };
    terminal.change(|call| migrate::apply(call, Nothing {}), describe).map(drop)
}

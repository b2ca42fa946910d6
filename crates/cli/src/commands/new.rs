use clap::Args;
use skillhelm_engine::{Form, files::create};
use skillhelm_message::Result;

use super::edit::Fields;
use crate::{
    arguments::{OneSkill, Place, here},
    terminal::Terminal,
};

#[derive(Args)]
pub struct New {
    /// Lowercase letters, digits and hyphens | 只能包含小写字母、数字和连字符
    name: String,
    /// What it does; the model chooses by this | 它的用途；模型依据描述来选择技能
    #[arg(long, value_name = "TEXT")]
    description: String,
    #[command(flatten)]
    fields: Fields,
    /// Start it on only in these modes | 只在这些模式中开启
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    modes: Option<Vec<String>>,
    #[command(flatten)]
    place: Place,
}

impl New {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        let form = self.fields.over(Form { name: self.name, description: self.description, ..Form::default() });
        let request = || create::Create {
            form: form.clone(),
            destination: self.place.destination(),
            modes: self.modes.clone(),
            replace: false,
            context: here(),
        };
        terminal.change(|call| create::create(call, request()), |created| terminal.line(&created.id)).map(drop)
    }
}

#[derive(Args)]
pub struct Copy {
    #[command(flatten)]
    skill: OneSkill,
}

impl Copy {
    pub fn run(self, terminal: &Terminal) -> Result<()> {
        terminal.change(|call| create::copy(call, self.skill.reference()), |_| ()).map(drop)
    }
}

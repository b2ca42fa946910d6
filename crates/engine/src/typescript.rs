//! The TypeScript view of the method table, which a test keeps in `plugin/api.generated.ts`.

use std::{any::TypeId, collections::HashMap, fmt::Write};

use skillhelm_message::{Error, Progress, Result};
use ts_rs::{Config, TS, TypeVisitor};

use crate::{Actor, Call, Change};

pub(crate) struct Declarations {
    config: Config,
    types: HashMap<TypeId, String>,
    methods: String,
    routed: Vec<&'static str>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.types.insert(TypeId::of::<T>(), declaration).is_some() {
                return;
            }
            T::visit_dependencies(self);
        }
        T::visit_generics(self);
    }
}

impl Declarations {
    pub fn method<Request: TS + 'static, Answer: TS + 'static>(
        &mut self,
        name: &'static str,
        is_routed: bool,
        _: fn(&Call<'_>, Request) -> Result<Answer>,
    ) {
        self.visit::<Request>();
        self.visit::<Answer>();
        writeln!(
            self.methods,
            "  '{name}': {{ request: {}; answer: {} }}",
            Request::name(&self.config),
            Answer::name(&self.config)
        )
        .ok();
        self.routed.extend(is_routed.then_some(name));
    }
}

pub fn declarations() -> String {
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, types: HashMap::new(), methods: String::new(), routed: Vec::new() };
    crate::methods::declare(&mut all);
    all.visit::<(Error, Progress, Change, Actor)>();
    let mut types: Vec<String> = all.types.into_values().collect();
    types.sort_by_key(|declaration| declaration.split_once("export type ").map(|(_, rest)| rest.to_owned()));
    format!(
        "// Generated from the Rust types. Run `cargo xtask generate` after changing them.\n\n{}\nexport interface Methods {{\n{}}}\n\n\
         export const routedMethods = {:#?} as const\n",
        types.join("\n"),
        all.methods,
        all.routed
    )
}

//! `reachable`.

use super::{ATTEMPTS, Judgement, Prover};
use crate::checks::model::Logic;
use crate::checks::search::{Found, Mode, Node, Query, Status};

impl Prover<'_, '_> {
    pub(super) fn reachable(&mut self) -> Judgement {
        let claim = self.claim;
        let is_wanted = |logic: &mut Logic, node: &Node| {
            node.status == Status::Settled && claim.may_hold(logic, &node.situation)
        };
        let [formula, place] = claim.words();
        let query = Query { mode: Mode::Touring, ..self.query };
        let mut search = self.explorer.search(query)?;
        let found = match search.find(&is_wanted)? {
            Some(at) if search.graph.nodes[at].is_exact => return Ok(None),
            Some(_) => self.explorer.find_run(query, ATTEMPTS, &is_wanted)?,
            None => Found::Nothing,
        };
        Ok(match found {
            Found::Run(run) if run.is_confirmed => None,
            Found::Run(_) => Some(
                claim.not_proved(format!("no times were found at which {formula} happens{place}")),
            ),
            Found::Nothing => {
                let mistake = claim
                    .mistake(format!("{formula} can't happen{place}"))
                    .note("it is false in every settled configuration, whatever the guards say")
                    .help("add a rule that leads there, or loosen one that leads away");
                Some(mistake.into())
            }
        })
    }
}

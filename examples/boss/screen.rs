//! Draws the game: the arena, what each foe is doing and the latest lines of the timeline.

use fsm_runtime::prelude::*;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Paragraph};

use super::actors::Fight;
use super::machines::boss::{self, Boss, BossState};
use super::machines::hero::{self, HeroEvent, HeroState};
use super::world::{CORNER, SWORD_REACH};
use crate::shared::geometry::Vec2;
use crate::shared::physics::vec2;
use crate::shared::terminal;

const KEYS: &str = " arrows/wasd run · space stop · f sword · e dash · g flash bomb · q quit";

/// `lives` counts the heroes who have entered the arena.
pub fn draw(frame: &mut Frame<'_>, fight: &Fight<'_>, lives: u32) {
    let rows = [Length(2), Fill(1), Length(3), Length(1)];
    let [bars, middle, log, keys] = Layout::vertical(rows).areas(frame.area());
    let [map, states] = Layout::horizontal([Fill(1), Length(24)]).areas(middle);

    frame.render_widget(status(fight), bars);
    let walls = Block::bordered().title_bottom(prompt(fight, lives).yellow().bold());
    let floor = walls.inner(map);
    frame.render_widget(walls, map);
    draw_floor(frame, floor, fight);
    let panel = Paragraph::new(minds(fight)).block(Block::bordered().title(" States "));
    frame.render_widget(panel, states);
    frame.render_widget(Text::from_iter(fight.arena.timeline.tail(log.height.into())), log);
    terminal::draw_keys(frame, keys, KEYS);
}

fn status(fight: &Fight<'_>) -> Text<'static> {
    let bar = |health: u32, full: u32| {
        format!("{:░<50}", "█".repeat((health * 50).div_ceil(full) as usize))
    };
    let button = |name: &'static str, event| {
        if fight.hero.can(&event, &fight.arena) { name.green().bold() } else { name.dark_gray() }
    };
    Text::from_iter([
        Line::from_iter([" Boss ".into(), bar(*fight.boss.health(), boss::FULL_HEALTH).red()]),
        Line::from_iter([
            " You  ".into(),
            bar(*fight.hero.health(), hero::FULL_HEALTH).cyan(),
            button("  dash", HeroEvent::Dash),
            button("  flash bomb", HeroEvent::Flash),
        ]),
    ])
}

fn prompt(fight: &Fight<'_>, lives: u32) -> String {
    let seconds = fight.arena.timeline.now().as_secs();
    if lives == 0 {
        " You are @. Keep off the red. Press Enter to start. ".into()
    } else if fight.boss.is_done() {
        format!(" You won in {}:{:02}, on life {lives}. ", seconds / 60, seconds % 60)
    } else if fight.hero.is_done() {
        " You are dead. Press Enter to fight on. ".into()
    } else {
        String::new()
    }
}

/// The boss's active states, and then the state of each minion.
fn minds(fight: &Fight<'_>) -> Text<'static> {
    let mut text = Text::default();
    for state in fight.boss.active() {
        let depth = std::iter::successors(state.parent(), |state| state.parent()).count();
        text.push_line(format!("{}{state}", " ".repeat(depth)).green());
        if state.parent() == Some(BossState::Brain) {
            text.extend(attack_state(&fight.boss).map(|name| format!("   {name}").yellow().bold()));
        }
    }
    for minion in &fight.minions {
        text.push_line(format!("{:<7}{}", minion.body.name, minion.mind.state_name()).magenta());
    }
    text
}

fn attack_state(boss: &Boss) -> Option<&'static str> {
    (boss.smash().map(|it| it.state().name()))
        .or(boss.charge().map(|it| it.state().name()))
        .or(boss.volley().map(|it| it.state().name()))
        .or(boss.ritual().map(|it| it.state().name()))
        .or(boss.frenzy().map(|it| it.state().name()))
}

/// Stretches the arena over `area`. At 80×24, a cell is 1 m wide and 2 m tall.
fn draw_floor(frame: &mut Frame<'_>, area: Rect, fight: &Fight<'_>) {
    if area.is_empty() {
        return;
    }
    let cell = vec2(CORNER.x / f32::from(area.width), CORNER.y / f32::from(area.height)) * 2.0;
    let mut put = |column: u16, row: u16, symbol: Span<'static>| {
        frame.render_widget(symbol, Rect::new(area.x + column, area.y + row, 1, 1));
    };
    for row in 0..area.height {
        for column in 0..area.width {
            let x = (f32::from(column) + 0.5) * cell.x - CORNER.x;
            let y = CORNER.y - (f32::from(row) + 0.5) * cell.y;
            put(column, row, ground(fight, vec2(x, y)));
        }
    }

    let mut mark = |at: Vec2, symbol| {
        if at.x.abs() < CORNER.x && at.y.abs() < CORNER.y {
            put(((at.x + CORNER.x) / cell.x) as u16, ((CORNER.y - at.y) / cell.y) as u16, symbol);
        }
    };
    for bolt in &fight.arena.bolts {
        mark(bolt.at, "•".light_red());
    }
    for minion in &fight.minions {
        mark(minion.body.disc.centre, minion.body.name[..1].to_uppercase().magenta().bold());
    }
    mark(fight.arena.hero.disc.centre, if fight.hero.is_done() { "x" } else { "@" }.cyan().bold());
}

fn ground(fight: &Fight<'_>, point: Vec2) -> Span<'static> {
    let boss = fight.boss_body.disc;
    let is_swinging = fight.hero.is_in(HeroState::Swinging);
    if boss.centre.distance_to(point) < boss.radius {
        skin(&fight.boss)
    } else if fight.arena.impacts.iter().any(|(zone, _)| zone.contains(point)) {
        "▓".yellow()
    } else if fight.bodies().filter_map(|body| body.warning).any(|zone| zone.contains(point)) {
        "░".red()
    } else if is_swinging && fight.arena.hero.disc.centre.distance_to(point) < SWORD_REACH {
        "·".cyan()
    } else {
        " ".into()
    }
}

fn skin(boss: &Boss) -> Span<'static> {
    if boss.is_done() {
        "x".dark_gray()
    } else if boss.is_in(BossState::Stunned) || boss.is_in(BossState::Dazed) {
        "*".yellow().bold()
    } else if boss.is_in(BossState::Roaring) {
        "!".white().bold()
    } else if boss.is_in(BossState::Summoning) {
        "█".magenta()
    } else if boss.is_in(BossState::Barrage) {
        "•".light_red()
    } else {
        "█".red()
    }
}

//! Draws the game: the field, the machine's active states and the latest lines of the timeline.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::canvas::{self, Canvas, Circle, Context};
use ratatui::widgets::{Block, Paragraph};

use super::machine::{Tank, TankState, Vehicle};
use super::world::{Battle, Field, Weapon, ZONE};
use crate::shared::geometry::Vec2;
use crate::shared::physics::Disc;
use crate::shared::terminal;

const KEYS: &str = " arrows/wasd run · space stop · f rifle · g grenade · r RPG · q quit";

pub fn draw(frame: &mut Frame<'_>, battle: &Battle<'_>, is_loaded: bool) {
    let [top, log, keys] = Layout::vertical([Fill(1), Length(4), Length(1)]).areas(frame.area());
    let [map, states] = Layout::horizontal([Fill(1), Length(24)]).areas(top);

    draw_map(frame, map, battle, is_loaded);
    let tree = state_tree(&battle.machine, usize::from(states.height.saturating_sub(2)));
    frame.render_widget(Paragraph::new(tree).block(Block::bordered().title(" States ")), states);
    frame.render_widget(Text::from_iter(battle.field.timeline.tail(log.height.into())), log);
    terminal::draw_keys(frame, keys, KEYS);
}

/// The chart as an outline, with the active states lit. If it doesn't fit, only those are shown.
fn state_tree(machine: &Tank, rows: usize) -> Text<'static> {
    let fits = TankState::ALL.len() <= rows;
    let shown = TankState::ALL.iter().filter(|&&state| fits || machine.is_in(state));
    let line = |&state: &TankState| {
        let depth = std::iter::successors(state.parent(), |state| state.parent()).count();
        let indent = " ".repeat(depth);
        if machine.is_in(state) {
            Line::from(format!("{indent}● {state}")).green().bold()
        } else {
            Line::from(format!("{indent}  {state}")).dark_gray()
        }
    };
    shown.map(line).collect()
}

fn draw_map(frame: &mut Frame<'_>, area: Rect, battle: &Battle<'_>, is_loaded: bool) {
    let field = &battle.field;
    let range = field.distance_to(field.player());
    let status = format!(
        " You {}%{} · Tank {}% · {range:.0} m ",
        field.player.health,
        if is_loaded { "" } else { ", reloading" },
        field.tank.health,
    );
    let block = Block::bordered().title(status).title_bottom(prompt(battle).yellow().bold());

    // The view follows the fight. A cell is twice as tall as it is wide.
    let inner = block.inner(area);
    let (columns, rows) = (f64::from(inner.width.max(1)), f64::from(inner.height.max(1)) * 2.0);
    let scale = f64::from(range + 20.0).max(100.0) / columns.min(rows);
    let (x, y) = point((field.player() + field.tank.disc.centre) * 0.5);
    let (half_width, half_height) = (columns * scale / 2.0, rows * scale / 2.0);
    let canvas = Canvas::default()
        .block(block)
        .x_bounds([x - half_width, x + half_width])
        .y_bounds([y - half_height, y + half_height])
        .paint(|context| paint(context, field));
    frame.render_widget(canvas, area);
}

fn prompt(battle: &Battle<'_>) -> Span<'static> {
    Span::raw(if battle.machine.is_done() {
        " The tank is destroyed. Press q to quit. "
    } else if battle.machine.is_in(TankState::Dormant) {
        " Press Enter to start. You are @. "
    } else if battle.field.player.health == 0 {
        " You are dead. Press Enter to come back. "
    } else {
        ""
    })
}

fn paint(context: &mut Context<'_>, field: &Field) {
    let tank = &field.tank;
    circle(context, ZONE, Color::DarkGray);
    for obstacle in &field.obstacles {
        let color = if obstacle.destructible { Color::Yellow } else { Color::White };
        circle(context, obstacle.disc, color);
    }
    if tank.exploded {
        for radius in [2.0, 4.0, 6.0] {
            circle(context, Disc { radius, ..tank.disc }, Color::LightRed);
        }
    } else {
        circle(context, tank.disc, if tank.smoking { Color::Gray } else { Color::Red });
        let (x1, y1) = point(tank.disc.centre);
        let (x2, y2) = point(tank.disc.centre + Vec2::from_degrees(tank.turret) * 8.0);
        context.draw(&canvas::Line { x1, y1, x2, y2, color: Color::Red });
    }
    if !field.blasts.is_empty() {
        circle(context, Disc { radius: 5.0, ..tank.disc }, Color::LightYellow);
    }

    let mut mark = |at: Vec2, symbol: Span<'static>| {
        let (x, y) = point(at);
        context.print(x, y, symbol);
    };
    if tank.smoking && !tank.exploded {
        mark(tank.disc.centre + Vec2::from_degrees(90.0) * 6.0, "~~".gray());
    }
    for shot in &field.shots {
        let symbol = match shot.kind {
            Weapon::MainGun => "●".red(),
            Weapon::MachineGun => "·".red(),
            Weapon::Rifle => "·".cyan(),
            Weapon::Rpg | Weapon::Grenade => "*".cyan(),
        };
        mark(shot.at, symbol);
    }
    mark(field.player(), if field.player.health > 0 { "@".cyan().bold() } else { "x".cyan() });
}

fn circle(context: &mut Context<'_>, disc: Disc, color: Color) {
    let (x, y) = point(disc.centre);
    context.draw(&Circle { x, y, radius: disc.radius.into(), color });
}

fn point(at: Vec2) -> (f64, f64) {
    (at.x.into(), at.y.into())
}

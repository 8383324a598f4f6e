//! Arguments, payloads and names that are out of reach.

use fsm_runtime::fsm;

fsm! {
    machine Download {
        context log: Vec<String>;
        events { Begin { size: u32 }, Chunk(u32), Cancel }

        state Idle {
            on Begin { size } if size > 0 => Fetching(size, 0);
            on Begin { sise } => Fetching(1);
            on Chunk do self.log.clear();
            on Cancel => Fetching;
        }
        state Fetching(left: u32) {
            on Chunk(size) if size < *left do *left -= size;
            on Chunk(_) => Finished;
            tick { log.push(dt.as_secs().to_string()) }
        }
        final state Finished {
            entry { log.push(left.to_string()) }
        }
    }
}

fn main() {}

//! A message that MQTT can carry.

use bytes::Bytes;

/// The most that a packet can hold after its fixed header (2.2.3).
const MAX_BODY: usize = 268_435_455;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    topic: String,
    payload: Bytes,
}

impl Message {
    /// `None` for a topic that MQTT forbids, or a payload that is too long. A broker hangs up on
    /// such a message, so the client would resend it for ever.
    pub fn new(topic: impl Into<String>, payload: impl Into<Bytes>) -> Option<Self> {
        let (topic, payload) = (topic.into(), payload.into());
        let is_forbidden = |c: char| {
            let is_noncharacter =
                matches!(c, '\u{fdd0}'..='\u{fdef}') || u32::from(c) & 0xfffe == 0xfffe;
            matches!(c, '+' | '#') || c.is_control() || is_noncharacter
        };
        // The topic's length and the packet identifier take two bytes each.
        let fits =
            (1..=0xffff).contains(&topic.len()) && topic.len() + payload.len() + 4 <= MAX_BODY;
        (fits && !topic.contains(is_forbidden)).then_some(Self { topic, payload })
    }

    pub fn topic(&self) -> &str {
        &self.topic
    }

    pub fn payload(&self) -> &Bytes {
        &self.payload
    }
}

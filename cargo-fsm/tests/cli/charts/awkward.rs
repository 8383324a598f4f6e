//! Names and text that mean something to DOT, Mermaid, Markdown or HTML.

fsm_runtime::fsm! {
    /// Holds <b>tags</b>, [links], a | bar, `a | b` and https://example.com/a_b.
    pub machine Graph {
        context text: String;
        events { Next }

        /// </script><img src=x onerror="document.title='run'"> and [`Missing`]
        state Node {
            on Next if text == "\"q\" \\N \n &amp; <b>" => Edge;
        }
        state Edge {
            entry { text.push_str("{a} [[fork]] ]]> %% #35; $$x$$") }
            on Next if text == "direction LR" || text == "\\|" => State;
        }
        state State {
            exit { text.push_str("*a* _b_ `c` ~~d~~ fa:fa-car --> :::") }
            state Note {
                on Next if text == "style a:#f00; né 状態" => Class;
            }
            state Class {
                on Next if text.contains("</script>") => Redirection;
            }
        }
        state Redirection {
            state LRest {
                on Next => Éveillé;
            }
        }
        state Éveillé {
            on Next => r#Default;
        }
        state r#Default {
            on Next => Root;
        }
        state Root {
            state End {
                on Next => Node;
            }
        }
    }
}

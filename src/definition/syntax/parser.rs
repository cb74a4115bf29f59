//! The grammar of expressions, which is a part of Python's.

use super::habits::advise;
use super::lexer::{Kind, Token, is_name, tokens};
use super::{Mentions, Node, Op, Scope, Signature, Target};
use crate::definition::fault::{At, Fault, Result, Span, fail};
use crate::definition::file::tree::Text;
use crate::definition::limits::{EXPRESSION_DEPTH, TEXT_BYTES};
use crate::definition::phrases::quoted;
use crate::definition::value::{Comparison, Operator};

pub(super) struct Parser<'a, 'g> {
    scope: &'a mut Scope<'g>,
    text: &'a Text<'a>,
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
}

impl<'a, 'g> Parser<'a, 'g> {
    /// A parser of `part`, a tail of `text`.
    pub fn new(scope: &'a mut Scope<'g>, text: &'a Text<'a>, part: &'a str) -> Result<Self> {
        Ok(Self { scope, text, tokens: tokens(text, part)?, next: 0, depth: 0 })
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    fn here(&self) -> Span {
        self.text.span_of(self.peek().text)
    }

    /// From `start` to the last token that was read.
    fn since(&self, start: Span) -> Span {
        start.to(self.text.span_of(self.tokens[self.next - 1].text))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.next += usize::from(found);
        found
    }

    /// Reads the token `text`, and gives it as a slice of the whole.
    pub fn expect(&mut self, text: &str) -> Result<&'a str> {
        let token = self.peek();
        if self.eat(text) { Ok(token.text) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn finish(&self) -> Result<()> {
        if self.peek().kind == Kind::End { Ok(()) } else { Err(self.unexpected("the end of the expression")) }
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Fault {
        let found = if self.peek().kind == Kind::End { "nothing".into() } else { quoted(self.peek().text) };
        advise(Fault::new(format!("expected {wanted}, found {found}")), self.peek().text).at(self.here())
    }

    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        EXPRESSION_DEPTH.check(self.depth).map(drop).at(self.here())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.depth;
        self.deepen()?;
        let parsed = parse(self);
        self.depth = outer;
        parsed
    }

    fn node(&mut self, op: Op, operands: Vec<Node>, start: Span) -> Node {
        let span = self.since(start);
        self.scope.combine(op, operands, span)
    }

    pub fn expression(&mut self) -> Result<Node> {
        self.nested(|parser| {
            let start = parser.here();
            let value = parser.disjunction()?;
            if !parser.eat("if") {
                return Ok(value);
            }
            let condition = parser.disjunction()?;
            parser.expect("else")?;
            let operands = vec![value, condition, parser.expression()?];
            Ok(parser.node(Op::If, operands, start))
        })
    }

    /// Operands with a joint between each and the next.
    fn chain<J>(
        &mut self,
        operand: fn(&mut Self) -> Result<Node>,
        joint: fn(&mut Self) -> Option<J>,
        op: fn(Vec<J>) -> Op,
    ) -> Result<Node> {
        let start = self.next;
        let first = operand(self)?;
        let Some(first_joint) = joint(self) else { return Ok(first) };
        let (mut operands, mut joints) = (vec![first, operand(self)?], vec![first_joint]);
        while let Some(next) = joint(self) {
            joints.push(next);
            operands.push(operand(self)?);
        }
        Ok(self.node(op(joints), operands, self.text.span_of(self.tokens[start].text)))
    }

    fn one_of<J: Copy>(&mut self, joints: &[(&str, J)]) -> Option<J> {
        joints.iter().find(|(text, _)| self.eat(text)).map(|&(_, joint)| joint)
    }

    fn disjunction(&mut self) -> Result<Node> {
        self.chain(Self::conjunction, |parser| parser.eat("or").then_some(()), |_| Op::Or)
    }

    fn conjunction(&mut self) -> Result<Node> {
        self.chain(Self::negation, |parser| parser.eat("and").then_some(()), |_| Op::And)
    }

    fn negation(&mut self) -> Result<Node> {
        let start = self.here();
        if !self.eat("not") {
            return self.chain(Self::sum, Self::comparison, Op::Compare);
        }
        let operand = self.nested(Self::negation)?;
        Ok(self.node(Op::Not, vec![operand], start))
    }

    fn comparison(&mut self) -> Option<Comparison> {
        use Comparison::*;
        if self.peek().text == "not" && self.tokens[self.next + 1].text == "in" {
            self.next += 2;
            return Some(NotIn);
        }
        self.one_of(&[
            ("==", Equal),
            ("!=", Unequal),
            ("<", Less),
            ("<=", AtMost),
            (">", Greater),
            (">=", AtLeast),
            ("in", In),
        ])
    }

    fn sum(&mut self) -> Result<Node> {
        let joint = |parser: &mut Self| parser.one_of(&[("+", Operator::Add), ("-", Operator::Subtract)]);
        self.chain(Self::product, joint, Op::Arithmetic)
    }

    fn product(&mut self) -> Result<Node> {
        use Operator::*;
        let joint = |parser: &mut Self| parser.one_of(&[("*", Multiply), ("//", Divide), ("%", Remainder)]);
        self.chain(Self::factor, joint, Op::Arithmetic)
    }

    fn factor(&mut self) -> Result<Node> {
        let start = self.here();
        if self.eat("-") {
            return Ok(match self.nested(Self::factor)? {
                Node { op: Op::Int(value @ 0..), .. } => Node::leaf(Op::Int(-value), self.since(start)),
                operand => self.node(Op::Negate, vec![operand], start),
            });
        }
        let base = self.suffixed()?;
        if !self.eat("**") {
            return Ok(base);
        }
        let operands = vec![base, self.nested(Self::factor)?];
        Ok(self.node(Op::Arithmetic(vec![Operator::Power]), operands, start))
    }

    /// An atom, and the subscripts and fields after it.
    fn suffixed(&mut self) -> Result<Node> {
        let (start, outer) = (self.here(), self.depth);
        let mut node = self.atom()?;
        loop {
            let (op, operands) = if self.eat("[") {
                self.subscript(node)?
            } else if self.eat(".") {
                (self.field()?, vec![node])
            } else {
                self.depth = outer;
                return Ok(node);
            };
            self.deepen()?;
            node = self.node(op, operands, start);
        }
    }

    fn field(&mut self) -> Result<Op> {
        match self.peek() {
            _ if self.eat("row") => Ok(Op::Row),
            _ if self.eat("col") => Ok(Op::Col),
            Token { kind: Kind::Word, text } => {
                Err(advise(Fault::unknown("field", text, ["row", "col"]), text).at(self.here()))
            }
            Token { kind: Kind::Number, .. } => fail!(at self.here(), "only whole numbers can be used"),
            _ => Err(self.unexpected("`row` or `col`")),
        }
    }

    fn subscript(&mut self, base: Node) -> Result<(Op, Vec<Node>)> {
        let start = self.here();
        let bound = |parser: &mut Self, given: bool| match parser.peek().text {
            next if !given || next == ":" || next == "]" => Ok(Node::leaf(Op::None, start)),
            _ => parser.expression(),
        };
        if self.peek().text == "]" {
            return Err(self.unexpected("an index"));
        }
        let first = bound(self, true)?;
        if self.eat(":") {
            let end = bound(self, true)?;
            let stepped = self.eat(":");
            let operands = vec![base, first, end, bound(self, stepped)?];
            return self.expect("]").map(|_| (Op::Slice, operands));
        }
        if !self.eat(",") {
            return self.expect("]").map(|_| (Op::Subscript, vec![base, first]));
        }
        let parts = std::iter::once(first).chain(self.listed("]")?).collect();
        Ok((Op::Subscript, vec![base, self.node(Op::List, parts, start)]))
    }

    fn atom(&mut self) -> Result<Node> {
        let (token, start) = (self.peek(), self.here());
        let op = match (token.kind, token.text) {
            (Kind::Number, digits) => Op::Int(number(digits).at(start)?),
            (Kind::Text, text) => {
                TEXT_BYTES.check(text.len() - 2).at(start)?;
                Op::Text(text[1..text.len() - 1].into())
            }
            (_, "none") => Op::None,
            (_, truth @ ("true" | "false")) => Op::Bool(truth == "true"),
            (Kind::Word, name) if is_name(name) => {
                self.next += 1;
                if !self.eat("(") {
                    return self.scope.value(name, start);
                }
                let arguments = self.listed(")")?;
                let op = self.scope.function(name, arguments.len()).at(start)?;
                return Ok(self.node(op, arguments, start));
            }
            _ => return self.bracketed(),
        };
        self.next += 1;
        Ok(Node::leaf(op, start))
    }

    fn bracketed(&mut self) -> Result<Node> {
        let start = self.here();
        if self.eat("{") {
            return self.table(start);
        }
        let Some(closer) = self.one_of(&[("(", ")"), ("[", "]")]) else { return Err(self.unexpected("an expression")) };
        let is_comprehension = self.find_for().is_some();
        let mut items = self.listed(closer)?;
        let is_grouping = closer == ")" && self.tokens[self.next - 2].text != ",";
        if items.len() == 1 && (is_comprehension || is_grouping) {
            return Ok(Node { span: self.since(start), ..items.remove(0) });
        }
        Ok(self.node(Op::List, items, start))
    }

    /// Expressions or comprehensions with commas between them, and then `closer`.
    fn listed(&mut self, closer: &str) -> Result<Vec<Node>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(match self.find_for() {
                Some(clauses) => self.comprehension(clauses, false)?,
                None => self.expression()?,
            });
            self.separator(closer)?;
        }
        Ok(items)
    }

    fn separator(&mut self, closer: &str) -> Result<()> {
        if self.eat(",") || self.peek().text == closer {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`,` or `{closer}`")))
        }
    }

    fn table(&mut self, start: Span) -> Result<Node> {
        if let Some(clauses) = self.find_for() {
            let table = self.comprehension(clauses, true)?;
            return self.expect("}").map(|_| Node { span: self.since(start), ..table });
        }
        let mut operands = Vec::new();
        while !self.eat("}") {
            operands.push(self.expression()?);
            self.expect(":").map_err(|fault| fault.help("braces make a table; for a set, write a list in brackets"))?;
            operands.push(self.expression()?);
            self.separator("}")?;
        }
        Ok(self.node(Op::Table(Mentions::of(&operands)), operands, start))
    }

    /// Where the clauses start, if what comes next is a comprehension.
    fn find_for(&self) -> Option<usize> {
        let mut open = 0;
        for (position, token) in self.tokens.iter().enumerate().skip(self.next) {
            match token.text {
                "for" if open == 0 => return Some(position),
                "," | ")" | "]" | "}" if open == 0 => return None,
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open -= 1,
                _ => {}
            }
        }
        None
    }

    /// The clauses bind the names that the item uses, so they are read first.
    fn comprehension(&mut self, clauses: usize, is_table: bool) -> Result<Node> {
        let (start, item, outer) = (self.here(), self.next, self.scope.local_count());
        self.next = clauses + 1;
        let mut operands = self.nested(Self::clauses)?;
        let end = std::mem::replace(&mut self.next, item);
        if is_table {
            operands.push(self.repeated(Self::expression)?);
            self.expect(":")?;
        }
        operands.push(self.repeated(Self::expression)?);
        self.expect("for")?;
        self.next = end;
        self.scope.forget_locals(outer);
        let op = if is_table { Op::TableFor(Mentions::of(&operands)) } else { Op::ListFor };
        let mut node = Node::new(op, operands, self.since(start));
        node.outermost_local.take_if(|slot| *slot as usize >= outer);
        Ok(node)
    }

    /// Something that is evaluated once for each binding of the local names.
    fn repeated(&mut self, parse: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        parse(self).map(|node| self.scope.hoist_if_repeated(node))
    }

    /// `a in xs if p for b in ys ...`, after the first `for`. The names stay bound.
    pub fn clauses(&mut self) -> Result<Vec<Node>> {
        let (mut clauses, mut is_filter) = (Vec::new(), false);
        loop {
            let start = self.here();
            clauses.push(if is_filter {
                Node::new(Op::Filter, vec![self.repeated(Self::disjunction)?], self.since(start))
            } else {
                let mut names = Vec::new();
                let target = self.targets(&mut names)?;
                self.expect("in")?;
                let items = self.repeated(Self::disjunction)?;
                self.scope.bind(&names)?;
                Node::new(Op::For(target), vec![items], self.since(start))
            });
            match self.one_of(&[("for", false), ("if", true)]) {
                Some(next) => is_filter = next,
                None => return Ok(clauses),
            }
            self.deepen()?;
        }
    }

    fn targets(&mut self, names: &mut Vec<(&'a str, Span)>) -> Result<Target> {
        let start = self.here();
        let mut parts = vec![self.target(names)?];
        while self.eat(",") {
            parts.push(self.target(names)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Target::Unpack(parts, self.since(start)) })
    }

    fn target(&mut self, names: &mut Vec<(&'a str, Span)>) -> Result<Target> {
        if let Some(closer) = self.one_of(&[("(", ")"), ("[", "]")]) {
            let parts = self.nested(|parser| parser.targets(names))?;
            return self.expect(closer).map(|_| parts);
        }
        names.push(self.name()?);
        Ok(Target::Slot(self.scope.local_count() + names.len() - 1))
    }

    fn name(&mut self) -> Result<(&'a str, Span)> {
        let (text, span) = (self.peek().text, self.here());
        if !is_name(text) {
            return Err(self.unexpected("a name"));
        }
        self.next += 1;
        Ok((text, span))
    }

    /// Whether what comes next is `names in ...`, and not an expression.
    pub fn is_at_clause(&self) -> bool {
        let mut tokens = self.tokens[self.next..].iter().map(|token| token.text);
        tokens.find(|text| !is_name(text) && !matches!(*text, "," | "(" | ")")) == Some("in")
    }

    /// `name` or `name(a, b)`: the name, and the parameters if there are parentheses.
    pub fn signature(&mut self) -> Result<Signature> {
        let (name, _) = self.name()?;
        let mut parameters = self.eat("(").then(Vec::new);
        while let Some(parameters) = parameters.as_mut().filter(|_| !self.eat(")")) {
            parameters.push(self.name().map(|(name, span)| (name.into(), span))?);
            self.separator(")")?;
        }
        self.finish().map(|()| (name.into(), parameters))
    }
}

fn number(digits: &str) -> Result<i64> {
    if !digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_') {
        fail!("{} is neither a number nor a name", quoted(digits));
    }
    let parsed = digits.replace('_', "").parse();
    parsed.map_err(|_| Fault::new(format!("overflow: {} does not fit in 64 bits", quoted(digits))))
}

impl Mentions {
    pub(super) fn of(nodes: &[Node]) -> Self {
        let mut uses = Vec::new();
        for node in nodes {
            node.find_uses(0, &mut uses);
        }
        Self(uses.iter().map(|used| used.global).collect())
    }
}

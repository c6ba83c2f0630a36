#include "core/ptx/parser.h"

#include "core/base/error.h"
#include "core/base/i18n.h"
#include "core/ptx/lexer.h"
#include "core/ptx/text_lines.h"

#include <algorithm>
#include <cstdlib>

namespace gg::ptx {
namespace {

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::ranges::find(choices, text) != choices.end();
}

class Parser {
public:
    explicit Parser(std::string_view source) : tokens_(tokenize(source)) {}

    std::map<std::string, std::vector<int>> lines;

    Module module() {
        Module result;
        while (!at(End)) {
            const std::string linkage = takeLinkage();
            if (at(".entry") || at(".func"))
                result.items.emplace_back(function(linkage));
            else if (atSpace())
                declaration(linkage, result.items);
            else if (at(Dotted) && linkage.empty())
                result.items.emplace_back(directive());
            else
                fail(translated("a directive, a variable or a function"));
        }
        return result;
    }

    /// Stops before the brace that closes the body, or at the end of the text.
    std::vector<Statement> statements() {
        std::vector<Statement> body;
        for (int depth = 0; !at(End) && !(depth == 0 && at("}"));) {
            if (at("{") || at("}")) {
                const bool opens = take().text == "{";
                depth += opens ? 1 : -1;
                body.emplace_back(opens ? Brace::Open : Brace::Close);
            } else if (!accept(";")) {
                statement(body);
            }
        }
        return body;
    }

private:
    using enum Token::Kind;
    static constexpr int maxNesting = 16;

    const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(next_ + ahead, tokens_.size() - 1)]; }
    bool at(Token::Kind kind) const { return peek().kind == kind; }
    bool at(std::string_view text) const { return peek().text == text; }
    bool atSpace() const {
        return isOneOf(peek().text, {".reg", ".param", ".local", ".shared", ".const", ".global", ".tex"});
    }

    [[noreturn]] void fail(std::string_view wanted) const {
        throw Refusal("PTX line {}: expected {} but found {}", peek().line, wanted,
                      at(End) ? translated("the end of the file") : fmt::format("'{}'", peek().text));
    }
    const Token& take() {
        if (at(End)) fail("more");
        return tokens_[next_++];
    }
    std::string take(Token::Kind kind, std::string_view wanted) {
        if (!at(kind)) fail(wanted);
        return std::string(take().text);
    }
    bool accept(std::string_view text) {
        if (!at(text)) return false;
        ++next_;
        return true;
    }
    void expect(std::string_view text) {
        if (!accept(text)) fail(fmt::format("'{}'", text));
    }
    std::int64_t integer() { return std::strtoll(take(Number, translated("a number")).c_str(), nullptr, 0); }
    std::string takeLinkage() {
        return isOneOf(peek().text, {".visible", ".extern", ".weak", ".common"}) ? std::string(take().text) : "";
    }

    /// The tokens up to where `stop` holds outside brackets, with their gaps reduced to one blank or line end.
    std::string textUntil(const auto& stop) {
        std::string text;
        for (int depth = 0; depth > 0 || !stop();) {
            const Token& token = take();
            if (!text.empty()) {
                const Token& previous = tokens_[next_ - 2];
                if (previous.line != token.line)
                    text += '\n';
                else if (previous.text.end() != token.text.begin())
                    text += ' ';
            }
            text += token.text;
            if (token.kind != Token::Kind::Symbol) continue;
            if (isOneOf(token.text, {"(", "{", "["})) ++depth;
            if (isOneOf(token.text, {")", "}", "]"})) --depth;
        }
        return text;
    }
    std::string textUntilAnyOf(std::initializer_list<std::string_view> ends) {
        return textUntil([&] { return isOneOf(peek().text, ends); });
    }
    /// The tokens up to and including the next `last` outside brackets, or the bracket that closes there.
    std::string textThrough(std::string_view last) {
        const auto first = next_;
        return textUntil([&] { return next_ > first && tokens_[next_ - 1].text == last; });
    }

    Directive directive() {
        const Token& name = take();
        std::string rest;
        if (name.text == ".section")
            rest = textThrough("}");
        else if (isOneOf(name.text, {".pragma", ".alias", ".callprototype", ".calltargets", ".branchtargets"}))
            rest = textThrough(";");
        else if (isOneOf(name.text, {".version", ".target", ".address_size", ".file", ".loc"}))
            rest = textUntil([&] { return at(End) || peek().line != name.line; });
        else
            rest = textUntil([&] { return !at(Number) && !at(","); }); // .maxntid 256, 1, 1
        return {std::string(name.text), rest};
    }

    Variable variableHead(const std::string& linkage) {
        Variable variable;
        variable.linkage = linkage;
        if (!atSpace()) fail(translated("a state space such as .param"));
        variable.space = take().text;
        while (at(Dotted)) {
            std::string qualifier(take().text);
            if (qualifier == ".align") qualifier += " " + take(Number, translated("an alignment"));
            if (qualifier == ".attribute") qualifier += textThrough(")");
            variable.qualifiers.push_back(qualifier);
            // Each name of a declaration gets a copy.
            if (variable.qualifiers.size() > 16 || qualifier.size() > 256) fail(translated("a name"));
        }
        return variable;
    }

    Variable declarator(Variable variable) {
        variable.name = take(Name, translated("a name"));
        if (accept("<")) {
            variable.range = integer();
            expect(">");
        }
        while (accept("[")) {
            variable.dimensions.push_back(at("]") ? 0 : integer());
            expect("]");
        }
        if (accept("=")) variable.initializer = textUntilAnyOf({",", ";"});
        return variable;
    }

    void declaration(const std::string& linkage, auto& list) {
        const Variable head = variableHead(linkage);
        do list.emplace_back(declarator(head));
        while (accept(","));
        expect(";");
    }

    std::vector<Variable> parameterList() {
        std::vector<Variable> parameters;
        if (!accept("(") || accept(")")) return parameters;
        do parameters.push_back(declarator(variableHead("")));
        while (accept(","));
        expect(")");
        return parameters;
    }

    Function function(const std::string& linkage) {
        Function result;
        result.linkage = linkage;
        result.isEntry = take().text == ".entry";
        if (at(".attribute")) result.attribute = textThrough(")");
        result.results = parameterList();
        result.name = take(Name, translated("the function's name"));
        result.parameters = parameterList();
        while (at(Dotted)) result.directives.push_back(directive());
        if (accept(";")) return result;
        expect("{");
        result.isDefined = true;
        result.body = statements();
        lines[result.name] = std::exchange(linesOfBody_, {});
        expect("}");
        return result;
    }

    void statement(std::vector<Statement>& body) {
        const std::string linkage = takeLinkage();
        if (atSpace()) {
            declaration(linkage, body);
        } else if (at(Dotted)) {
            body.emplace_back(directive());
        } else if (at(Name) && peek(1).text == ":") {
            body.emplace_back(Label{std::string(take().text)});
            take();
        } else {
            linesOfBody_.push_back(peek().line);
            body.emplace_back(instruction());
        }
    }

    Instruction instruction() {
        Instruction result;
        if (accept("@")) {
            Operand guard;
            guard.negated = accept("!");
            guard.text = take(Name, translated("a predicate"));
            result.guard = guard;
        }
        result.opcode = take(Name, translated("an instruction"));
        while (at(Dotted)) result.modifiers.emplace_back(take().text);
        result.operands = operands(";", result.opcode == "call", 0);
        return result;
    }

    std::vector<Operand> operands(std::string_view end, bool inCall, int depth) {
        if (depth > maxNesting) fail(i18n("at most {} nested brackets", maxNesting));
        std::vector<Operand> list;
        if (accept(end)) return list;
        do {
            Operand next = operand(inCall, depth);
            if (accept("|")) next = group(Operand::Kind::Pair, {next, operand(inCall, depth)});
            list.push_back(std::move(next));
        } while (accept(","));
        expect(end);
        return list;
    }

    static Operand group(Operand::Kind kind, std::vector<Operand> parts) {
        Operand result;
        result.kind = kind;
        result.parts = std::move(parts);
        return result;
    }

    Operand operand(bool inCall, int depth) {
        if (accept("[")) return group(Operand::Kind::Address, operands("]", false, depth + 1));
        if (accept("{")) return group(Operand::Kind::Vector, operands("}", false, depth + 1));
        if (inCall && accept("(")) return group(Operand::Kind::List, operands(")", false, depth + 1));

        const auto arithmetic = [&] { return textUntilAnyOf({",", ";", "]", "}", ")"}); };
        Operand result;
        result.negated = peek(1).kind == Name && accept("!");
        if (at(Name)) {
            result.text = take().text;
            while (at(Dotted)) result.text += take().text; // %tid.x
            if (at("+") || at("-") || at("[")) result.offset = arithmetic();
        } else {
            result.kind = Operand::Kind::Constant;
            result.text = arithmetic();
            if (result.text.empty()) fail(translated("an operand"));
        }
        return result;
    }

    std::vector<Token> tokens_;
    std::size_t next_ = 0;
    std::vector<int> linesOfBody_;
};

} // namespace

Module parse(std::string_view source) { return Parser(source).module(); }

ModuleWithLines parseWithLines(std::string_view source) {
    Parser parser(source);
    return {parser.module(), std::move(parser.lines)};
}

std::vector<Statement> parseStatements(std::string_view source) { return Parser(source).statements(); }

} // namespace gg::ptx

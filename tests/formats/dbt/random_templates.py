"""Random Jinja templates. Most expressions are well typed, so that most templates render."""

import re
from random import Random

# The interpreter is not told these.
HIDDEN = {"hs": " Hid,den ", "hn": 2, "hl": ["p", "Q r", "p"], "hd": {"a": "z", "k": "y"}}
PRELUDE = (
    "{% set s = 'a,B c' %}{% set t = '' %}{% set n = 3 %}{% set l = ['b', 'A', 'c'] %}"
    "{% set d = {'a': 'x', 'b': ''} %}{% set ns = namespace(s='v', n=0) %}"
    "{% macro m(s, t=s ~ '!', n=1) %}({{ s }}{{ t }}{{ n }}{{ varargs }}{{ kwargs }}){% endmacro %}"
    "{% macro w(s='w') %}<{{ caller(s) }}{{ caller(t=s, s='k') }}>{% endmacro %}"
)
# A capital in angle brackets is replaced by one of its own forms, which ` ¦ ` separates.
LEAVES = {
    "S": r"s ¦ t ¦ ns.s ¦ 'a' ¦ '' ¦ ' x Y ' ¦ 'a,b' ¦ '12' ¦ 'l1\nl2\n' ¦ '<\'>' ¦ hs ¦ (s ~ hs)",
    "N": "n ¦ ns.n ¦ 0 ¦ 1 ¦ 2 ¦ 3 ¦ (-1) ¦ hn",
    "L": "l ¦ l ¦ [] ¦ ['a', 'b'] ¦ [s, t, s] ¦ hl ¦ [hs, 'a'] ¦ (l + hl)",
    "D": "d ¦ d ¦ {} ¦ {'b': s, 'items': t} ¦ hd ¦ {'a': hs} ¦ {hs: 'a', 'b': 'c'}",
    "C": "true ¦ false ¦ none ¦ s ¦ t ¦ n ¦ l",
    "G": "l|map('upper') ¦ l|select ¦ d.keys() ¦ d.values() ¦ (s, t)",
    "A": "s ¦ n ¦ l ¦ d ¦ none ¦ 1.5 ¦ d.missing ¦ (s,)",
    "B": "x ¦ , ¦ {{ s }} ¦ {{ t }} ¦ {{ n }} ¦ {{ l }} ¦ {{ d }} ¦ {{ ns.s }}",
    "R": "{{ s }} ¦ {{ loop.index }}",
}
FORMS = {
    "S": """(<A> ~ <A>) ¦ (<S> + <S>) ¦ (<S> * <N>) ¦ <S>[<N>:] ¦ <S>[:<N>] ¦ <S>[::-1]
        ¦ (<S>|lower) ¦ (<S>|upper) ¦ (<S>|trim) ¦ (<S>|trim('a')) ¦ (<S>|title) ¦ (<A>|string)
        ¦ (<S>|capitalize) ¦ (<S>|replace(<S>, <S>)) ¦ (<S>|replace('a', 'bb', <N>))
        ¦ (<S>|indent(<N>)) ¦ (<S>|indent(first=true)) ¦ (<S>|center(9)) ¦ (<S>|reverse)
        ¦ (<S>|truncate(4, true, '', 0)) ¦ (<L>|join(<S>)) ¦ (<G>|join) ¦ (<D>|join(d='-'))
        ¦ <S>.join(<G>) ¦ <S>.strip() ¦ <S>.lower() ¦ <S>.upper() ¦ <S>.rstrip(<S>) ¦ <S>.zfill(4)
        ¦ <S>.replace(<S>, <S>) ¦ ('%s-%s' % (<A>, <A>)) ¦ ('%5s|%03d' % (<S>, <N>))
        ¦ ('%(a)s' % dict(a=<A>)) ¦ ('%s.%s'|format(<A>, <S>)) ¦ '{}_{k}'.format(<A>, k=<S>)
        ¦ '{0:>6}{0!r}'.format(<S>) ¦ (<S> if <C> else <S>) ¦ (<S> or <S>) ¦ (<S> and <S>)
        ¦ (<D>.a|default(<S>)) ¦ (<S>|default(<S>, true)) ¦ <D>.get(<S>, <S>) ¦ (<L>|first|d('-'))
        ¦ (<L>|last|d('-')) ¦ (<L>[<N>]|d('-')) ¦ m(<S>) ¦ m(<S>, n=<A>) ¦ m(<S>, z=<A>)
        ¦ m(<S>, *<L>) ¦ m(<S>, **<D>) ¦ ([<D>, <D>]|join(',', attribute='a'))""",
    "N": """(<N> + <N>) ¦ (<N> - <N>) ¦ (<N> * <N>) ¦ (<N> // 2) ¦ (<N> % 3) ¦ (<N> ** 2) ¦ (-<N>)
        ¦ (<S>|length) ¦ (<L>|length) ¦ (<D>|count) ¦ (<S>|int) ¦ (<N>|abs) ¦ ([<N>, <N>]|sum)
        ¦ ([<N>, <N>]|max) ¦ <S>.find(<S>) ¦ <L>.count(<S>) ¦ (<S>|wordcount)
        ¦ (<L>|map('length')|sum)""",
    "L": """[<S>, <S>] ¦ (<L> + <L>) ¦ (<L> * 2) ¦ <L>[<N>:] ¦ <S>.split(',') ¦ <S>.split()
        ¦ <S>.splitlines() ¦ (<G>|list) ¦ (<S>|list) ¦ (<D>|list) ¦ (<L>|sort) ¦ <L>.copy()
        ¦ (<G>|sort(reverse=true))""",
    "G": """<L> ¦ (<L>|map('lower')) ¦ (<G>|map('trim')) ¦ (<L>|map('replace', 'a', <S>))
        ¦ (<G>|select('ne', <S>)) ¦ (<L>|reject('in', <L>)) ¦ (<L>|unique) ¦ (<L>|reverse)
        ¦ <D>.keys() ¦ <D>.values() ¦ (<S>, <S>) ¦ ([<D>, <D>]|map(attribute='a', default='-'))
        ¦ ([<D>, <D>]|selectattr('a')|map(attribute='a')) ¦ (<L>|batch(2)|map('join'))""",
    "D": "{<S>: <S>, 'a': <S>} ¦ dict(a=<S>) ¦ dict(<D>, b=<S>) ¦ <D>.copy() ¦ dict(<D>|items)",
    "C": """<A> ¦ (not <C>) ¦ (<C> and <C>) ¦ (<C> or <C>) ¦ (<A> == <A>) ¦ (<S> != <S>)
        ¦ (<N> < <N> <= <N>) ¦ (<S> >= <S>) ¦ (<S> in <S>) ¦ (<S> in <G>) ¦ (<S> not in <D>)
        ¦ (<A> is string) ¦ (<A> is mapping) ¦ (<A> is iterable) ¦ (<A> is sequence)
        ¦ (<A> is none) ¦ (<A> is defined) ¦ (<A> is number) ¦ (<N> is odd) ¦ (<S> is lower)
        ¦ (<N> is divisibleby 2) ¦ (<A> is sameas true) ¦ <S>.startswith(<S>) ¦ <S>.isdigit()""",
    "A": """<S> ¦ <S> ¦ <N> ¦ <L> ¦ <D> ¦ <C> ¦ (<S>, <N>) ¦ (<S> if <C>) ¦ <D>[<S>] ¦ <D>.b
        ¦ (<N> / 2) ¦ ((<N> / 3)|round(1)) ¦ range(<N>) ¦ <D>.items() ¦ (<D>|dictsort)
        ¦ (<L>|tojson) ¦ (<D>|tojson) ¦ (<S>|e) ¦ (<L>|slice(2)|list) ¦ <S>.partition(',')
        ¦ (<L>|batch(2, <S>)|list) ¦ (<G> and 1)""",
    "B": """<B><B> ¦ <B> <B>\n<B> ¦ <B>\r\n<B> ¦ {{ <A> }} ¦ {{ <A> }} ¦ {{ <S> }}
        ¦ . \n {{- <S> -}} \r\n . ¦ . {#- note -#} . ¦ {% raw %}{{ s }}{% endraw %}
        ¦ {% if <C> %}<B>{% elif <C> -%} <B> {%- else %}<B>{% endif %}
        ¦ {% set s = <S> %}<B> ¦ {% set n = <N> %}<B> ¦ {% set l = <L> %}<B> ¦ {% set d = <D> %}<B>
        ¦ {% set s, t = <S>, <S> %}<B> ¦ {% set ns.s = <S> %}<B> ¦ {% set ns.n = ns.n + 1 %}<B>
        ¦ {% set t %}<B>{% endset %}<B> ¦ {% set s | trim | upper %}<B>{% endset %}<B>
        ¦ {% filter lower | replace('a', <S>) %}<B>{% endfilter %}
        ¦ {% with s = <S>, t = s %}<B>{% endwith %} ¦ {% call(s, t='c') w(<S>) %}<B>{% endcall %}
        ¦ {% macro k(t, s=t, n=n) %}<B>{% endmacro %}<B>{{ k(<S>, n=<N>) }}
        ¦ {% for s in <G> %}<R><R>{% endfor %} ¦ {% for s in <L> %}<R>{% else %}<B>{% endfor %}
        ¦ {% for s in <L> if <C> %}<R><R>{% endfor %} ¦ {% for n in range(<N>) %}<R>{% endfor %}
        ¦ {% for s, t in <D>|dictsort if <C> %}<R>{% endfor %} ¦ {% for s in <S> %}<R>{% endfor %}
        ¦ {% do l.append(<S>) if l|length < 9 %}<B> ¦ {% do l.extend(<G>|list) if l|count<9 %}<B>
        ¦ {% do l.insert(<N>, <S>) if l|length < 9 %}<B> ¦ {{ l.pop() }}<B> ¦ {% do l.sort() %}<B>
        ¦ {% do l.remove(<S>) %}<B> ¦ {% do l.reverse() %}<B> ¦ {% do d.update(<D>) %}<B>
        ¦ {{ d.setdefault(<S>, <S>) }}<B> ¦ {{ d.pop(<S>, <S>) }}<B> ¦ {% do d.clear() %}<B>""",
    "R": """<B> ¦ <B> ¦ <R><R> ¦ {{ loop.revindex }}{{ loop.length }} ¦ {{ ',' if not loop.last }}
        ¦ {{ loop.first }} ¦ {{ loop.previtem }} ¦ {{ loop.nextitem }} ¦ {{ loop.cycle(<S>, <N>) }}
        ¦ {{ loop.changed(<S>) }} ¦ {% if <C> %}{% break %}{% endif %}
        ¦ {% if <C> %}{% continue %}{% endif %} ¦ {% set t %}<R>{% endset %}{{ t }}""",
}
_SEPARATOR = re.compile(r"\s+¦ ")


def random_template(seed):
    chance = Random(seed)
    has_hidden = seed % 2

    def fill(kind, depth):
        is_leaf = depth <= 0 or (kind not in "BR" and chance.random() < 0.3)
        forms = _SEPARATOR.split((LEAVES if is_leaf else FORMS)[kind])
        form = chance.choice([f for f in forms if has_hidden or not re.search(r"\bh[snld]\b", f)])
        return re.sub(r"<([A-Z])>", lambda found: fill(found[1], depth - 1), form)

    return PRELUDE + fill("B", chance.randint(2, 4)) + "|{{ s }}{{ l }}{{ d }}{{ ns.s }}"

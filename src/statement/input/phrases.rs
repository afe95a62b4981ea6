//! Rewrites the phrases of statements as formulas.
//!
//! "$n$ is between $1$ and $9$" becomes `$1≤n≤9$`, and "$a_i$ are distinct" becomes
//! `$a_i:distinct$`. `@` stands for what the sentence is about, and `§` for a list that leaves no
//! doubt. `$s#x#≥1$` counts `x` in `s`.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::wordings::WORDINGS;
use crate::statement::sentences::quote;
use crate::statement::{Rewrites, regex};

/// `PLAIN` is a formula with no relation in it, and `VALUES` one that lists letters or numbers.
#[rustfmt::skip]
const PHRASES: &[(&str, &str)] = &[
    // Words that add nothing.
    (r"\b([a-z])_\{(\w)\}([=≠,…$])", "${1}_$2$3"),
    (r"^(?:similarly|additionally|also|furthermore|moreover|in addition),? |^(?:the )?input (?:guarantees|ensures)", ""),
    (r"\bexactly ((?:PLAIN|one|two|three|four) (?:\w+[ -]){0,2}(?:lines?|integers?|numbers?)\b)", "$1"),
    (r"\b(of|has|have) (?:an? |the )?length (?:of |exactly |equal to )+\$", "$1 length $$"),
    (r"\b(?:of the|has|have) length \$", "of length $$"),
    (r" ?\((?:i\.e\.,? )?(?:not )?divisible by \$2\$\)", ""),
    (r"\b((?:array|permutations?)(?: \$\w\$)?) of (?:length|size) PLAIN", "$1"),
    (r"PLAIN zero(?:e)?s and PLAIN ones", "$$$1,\u{e030}$$ and $$$2,\u{e031}$$"),
    (r"PLAIN opening and PLAIN closing (?:brackets|parentheses)", "$$$1,\u{e028}$$ and $$$2,\u{e029}$$"),
    (r"\$([^$,\u{e000}-\u{e07f}]+),([\u{e000}-\u{e07f}])s?\$s? and \$([^$,]+),([\u{e000}-\u{e07f}])s?\$s?", "$$@∈⦃$2,$4⦄$$ $$@#$2#=$1$$ $$@#$4#=$3$$"),
    (r",? with(?: no|out) spaces| (?:is|are) not separated (?:by|with) [a-z ]+", ""),
    (r"\b(number of) (?:different|distinct|unique)", "$1"),
    (r"\$,? (?:that|which) (is|are) (at most|at least|between|no )", "$$ $1 $2"),
    (r"(\$[A-Za-z](?:,[A-Za-z])+)\$,? or \$([A-Za-z]\$)", "$1,$2"),
    (r"\$['’]?s\b( are| and| or|\.|,|$)", "$$$1"),
    (r"\$\w=(\([^$]*…[^$]*\))\$", "$$$1$$"),
    (r"^each of (PLAIN,? and )", "$1"),
    (r"^(?:all |each |every |the given )+quer\w+ [a-z ]*(?:described|above|statement)[a-z ]*\.$", ""),
    (r"\b(is|are) guaranteed to be\b", "$1"),
    (r",? so (?:the|an) answer always exists", ""),
    (r"\b(connected|simple) \((?:[^()$]*)\)", "$1"),
    (r"(\$[^$]*[≤<][^$]*),[a-z]=[01],?…,?\w\$", "$1$$"),
    (r"\bwill only contain\b", "contains only"),
    (r",? i\.e\.$", ""),
    (r"\bvalid (directed acyclic|DAG)", "$1"),
    (r"\bfor (?:all|each|every)(?: integers?)? \$i\$ from \$\d\$ to PLAIN,?(?: the following (?:condition )?holds:)?", ""),
    (r"\bthat the sum \$(\w)\$", "that the sum of $$$1$$"),
    (r"\bbelongs? to the (?:segment|range|interval)\b", "is in the range"),
    (r"\bin the range \$[{⦃]?1,2,…,(\w)[}⦄]?\$", "from $$1$$ to $$$1$$"),
    (r"\b(of (?:exactly )?)PLAIN digits (from \$0\$ to \$9\$)", "$1$$$2$$ characters, digits $3"),
    (r"(?:(?:containing|consisting of) )?each of (?:the (?:\w+ )?(?:letters|characters) )?((?:from )?\$[^.]*\$) (?:appears |occurs )?exactly once(?: on the \w+)?", "$$@:letters$$ $$@:covering$$ consisting of $1"),
    (r"\b(?:that is )?a permutation of (?:the string )?(\$[\u{e061}-\u{e07a}]{2,}\$)", "$$@:letters$$ $$@:covering$$ consisting of $1"),
    (r"^\$(\w_i)\$ is between \$1\$ and PLAIN or \$-1\$", "$$-1≤$1≤$2$$ $$$1≠0$$"),
    (r"^\$(\w_i)\$ is \$1,2,…\$,? or PLAIN", "$$1≤$1≤$2$$"),
    (r"\bthroughout the\b", "in the"),
    (r" \((?:denoting|meaning) [a-z ]+\)", ""),
    (r"\b(?:the )?(?:total|sum of(?: the)?) (?:(?:length|size)s? of (?:all |the )*(?:array|sequence|list)s|array (?:length|size)s)", "the sum of $$|§|$$"),
    (r"(PLAIN) prime numbers\b", "$1 $$@:prime$$ numbers"),
    (r"\bforms a permutation\b", "is a permutation"),
    (r"(?:^|\bthat )the \w+ (?:will|does|can) ?not contain any other (?:characters|symbols)\b.*|^[a-z ]+ (?:processed|solved) independently\b.*|^equal \w+ (?:stand for|denote|mean) .*|^the [a-z ]+ are given in (?:any|arbitrary|random) order(?: \(.*\))?\.$", ""),
    (r"\bin this version of the problem\b", ""),
    (r"\bin (?:the |a )?(?:same|similar) (?:format|manner)\b|^this problem does not have subproblems", ""),
    (r"^(?:you (?:can|may) )?(?:assume|consider) (?:that )?(?:the )?(?:[a-z]+ ){1,5}are (?:numbered|indexed)(?: (?:by|with) integers)? (?:from )?\$1\$ (?:to|through) \$\w\$(?: in some (?:way|manner))?\.$", ""),
    (r"\b(string|word)s? (?:is|are) +and\b", "$1"),
    (r"\bboth (does|do) not\b", "$1 not"),
    (r"\band (?:the )?sum \$", "and the sum of $$"),
    (r"\bsummary length\b|\bcombined length\b|\btotal number of (?:characters|letters)(?: in)?\b", "total length of"),
    (r"\btotal length of of\b", "total length of"),
    (r"\btheir total length\b", "the total length of strings"),
    (r"\bthe number of (?:characters|letters) in (?:the|each) (?:string|word)|\blengths of each string", "its length"),
    (r"\bnon-descending\b", "non-decreasing"),
    (r"\bsorted from small(?:est)? to large(?:st)?\b", "non-decreasing"),
    (r"\bbinary digits\b", "$$0,1$$"),
    (r"\b(?:is|are) equal to (?:one|\$1\$)\b", "is $$1$$"),
    (r"(\$\d[^$]*\$),? and (PLAIN (?:is|are) )", "$1; $2"),
    (r"(PLAIN) (?:is|are) (even|odd) and (?:pairwise )?distinct", "$1 is $3 and $1 are distinct"),
    (r"\$([^$=]+)=(-?\d)\$,? or \$(-\d)\$", "$$$1=$2,$3$$"),
    (r"\bof length PLAIN to PLAIN", "of length from $$$1$$ to $$$2$$"),
    (r"\bof length PLAIN or (?:greater|more)", "of length at least $$$1$$"),
    (r"\bat least one and at most PLAIN", "between $$1$$ and $$$1$$"),
    (r"\bhas (?:from|between) PLAIN (?:to|and) PLAIN digits", "$$@:digits$$ $$$1≤|@|≤$2$$"),
    (r"\bis (?:made(?: up)?|formed|comprised) of", "consists of"),
    (r"\bthe (?:two|three|four|five|six) (characters|letters) (\$[\u{e000}-\u{e07f}])", "the $1 $2"),
    (r",? ?\(?(?:both )?inclusive\)?|\(?without (?:the )?quot\w+(?: marks)?\)?|\bnon-?empty,? ", " "),
    (r"^all [^$]*(?:\$[^$≤<=]*\$[^$]*)?\b(?:except|other than|but)\b[^≤<=]* (?:is|are) integers\.?$", ""),
    (r"(?:if |for |when )?\(\$(?:i[≠<]j|j≠k|a≠b)\$\)", " "),
    (r"(\$[^$]*_\{?[ij][^$]*\$),? \(\$(?:\d[≤<])+[ij][^$_]*(?:_\{?\w\}?(?:-1)?)?\$\)", "$1"),
    (r"(?:if |for |when )?\$i[≠<]j\$,?(?: then| implies)?", " "),
    (r"(?:if )?\$i≠j[⇒,]", "$$"),
    (r"^if \$(?:\([^$]*\)≠\([^$]*\)|i_1≠i_2\$ or \$j_1≠j_2)\$,? (?:then )?\$(\w)_\{[^$]*\}≠\w_\{[^$]*\}\$", "$$$1:distinct$$"),
    (r"(\$[^$]*[≤<][^$,≤<()]*),([\w,]+)\$(,? and \$\w+\$)? are", "$1$$; $$$2$$$3 are"),
    (r"(\$[^$]*[≤<][^$]*)[,;:]([\w|*]+)\$ (is|are|denotes|will be)", "$1$$, $$$2$$ $3"),
    (r"\(\$\|\w\|\$ (?:is the )?length of [^()]*\)|(\$\|\w\|\$) \((?:the )?length of [^()]*\)", "$1"),
    (r"(?:either )?\$[^$=]+=(-1|0)\$,? or \$1≤([^$≤<]+)([≤<][^$]+)\$", "$$$1≤$2$3$$ $$$2≠-1-($1)$$"),
    (r"(?:either )?\$1≤([^$≤<]+)([≤<][^$]+)\$,? or \$[^$=]+=(-1|0)\$", "$$$3≤$1$2$$ $$$1≠-1-($3)$$"),
    (r"\$([^$=]+)=(\d)\$ or \$(\d)\$", "$$$1=$2,$3$$"),
    (r"(\$\w\$ (?:numbers|integers)) \$(\d)\$ or \$(\d)\$", "$1 $$@∈⦃$2,$3⦄$$"),
    (r"(?:either )?\$([^$]*[=≠][^$]*)\$,? or \$([^$]*[=≠][^$]*)\$", "$$$1∨$2$$"),
    (r"\$([^$]*[≤<][^$]*)[,;](\w+=[^$,]+∨[^$]+)\$", "$$$1$$; $$$2$$"),
    (r"(?:if |for )\$j≠k\$", " "),
    (r"for (?:all|each|every|any)(?: integers?| pairs?)? \$[^$]*\b[ij]\b[^$]*\$(?: and \$j\$)?,?", " "),
    (r"[,(]? ?(?:where |here,? )?\$\|[^$]*\|\$(?:,? and \$\|\w\|\$)? (?:is|are|denotes?|represents?) the lengths? of.*", ""),
    (r"(?:\b(?:given |specified )?(?:over|overall|across|in|for|among|of|from|by|on) (?:(?:all|every|each|one|a single|a|the|input|given|PLAIN) )*(?:test ?cases?|tests?|cases|(?:data )?sets|input(?: data)?|rounds|queries|file) )+(?:both |combined )?(does|do|is|are|will|cannot)\b", "$2"),
    (r"\(as well as (the sum of PLAIN)\)|as well as (the sum of)", "and $1$3"),
    (r"\b(sum of (?:all )?PLAIN) values\b", "$1"),
    (r"\bthe (?:sum|total) (PLAIN (?:does|is|will))", "the sum of $1"),
    (r"\s+", " "),
    // Alphabets.
    (r"\b(letters),? (?:from|between) \$?(?-i:a)\$? (?:to|and) \$?((?-i:[b-z]))\b\$?", "$1 ‹a-$2›"),
    (r"(?:letters |characters |digits )?(?:between \$([\u{e000}-\u{e07f}])\$ and|(?:from )?\$([\u{e000}-\u{e07f}])\$ (?:to|through)) \$([\u{e000}-\u{e07f}])\$", "$$$1$2\u{e02d}$3$$"),
    (r"\$([\u{e000}-\u{e07f}])\$ ?[-–] ?\$([\u{e000}-\u{e07f}])\$|\$([\u{e000}-\u{e07f}])-([\u{e000}-\u{e07f}])\$", "$$$1$3\u{e02d}$2$4$$"),
    (r"(?:digits|a digit) (?:from|between) \$(\d)\$ (?:to|and|through) \$(\d)\$", "‹$1-$2›"),
    (r"PLAIN-(?:character|letter)( string| word)", "string of length $$$1$$"),
    (r"PLAIN is an? PLAIN-digit (?:positive )?(?:integer|number)", "$$10^{$2-1}≤$1<10^{$2}$$"),
    (r"\b(?:(?:a )?question marks?)\b( \(?\$\u{e03f}\$\)?)?", "$$\u{e03f}$$"),
    (r"\b(?:an )?asterisks?\b( \(?\$\u{e02a}\$\)?)?", "$$\u{e02a}$$"),
    (r"\b(?:a (?:dot|full stop)|dots)\b( \(?\$\u{e02e}\$\)?)?", "$$\u{e02e}$$"),
    (r"\b(?:letters?|characters?) (?:of|from) the (?:English|Latin) alphabet", "English letters"),
    (r"\b(string|sequence|number|integer)( PLAIN)?,? (?:consisting )?of (?:exactly )?PLAIN (?:decimal )?digits", "$1$2 $$@:digits$$ $$|@|=$4$$"),
    (r"\b(?:an? )?\$([a-z])\$-digit (?:positive )?(integer|number)", "a $2 $$@:digits$$ $$|@|=$1$$"),
    (r"PLAIN (?:has|consists of|contains) (?:exactly )?\$([a-z])\$ digits", "$$$1:digits$$ $$|$1|=$2$$"),
    (r"\b(contains?) PLAIN digits\b", "$1 $$$2$$ $$@:digits$$"),
    (r"\b(?:is|are) (?:an? )?(?:decimal )?digits?(\.|$)", "is ‹0-9›$1"),
    (r"(?:between )?\$?(?-i:a[-–]z)\$?", "‹a-z›"),
    (r"(?:between )?\$?(?-i:A[-–]Z)\$?", "‹A-Z›"),
    (r"between \$?(?-i:A)\$? and \$(?-i:Z)\$", "‹A-Z›"),
    (r"(\$[\u{e000}-\u{e07f},]+\$) (?:characters|letters|symbols)\b", "$1"),
    (r"PLAIN ((?:(?:lower|upper|case|lowercase|uppercase|small|capital|english|latin|or|and|binary|alphabetic|alphanumeric)[ -]+){0,4}?(?:letters|characters|bits|symbols))\b", "$$|@|=$1$$ $2"),
    (r"(?:an? )?(?:lower|upper)[ -]?(?:case)? (?:and|or|and/or) (?:lower|upper)[ -]?case (?:English |Latin |alphabetical )?(?:letters?|characters?|alphabets?)", "‹a-z›, ‹A-Z›"),
    (r"(?:an? )?(?:lower[ -]?case|small) (?:English |Latin )?(?:letters?|characters?|alphabets?)", "‹a-z›"),
    (r"(?:an? )?(?:upper[ -]?case|capital) (?:English |Latin )?(?:letters?|characters?|alphabets?)", "‹A-Z›"),
    (r"\b(?:an? )?(?:English|Latin) letters?", "‹a-z›, ‹A-Z›"),
    (r"(›,?) (?:from|of) the (?:English|Latin) alphabet", "$1"),
    (r"\bbinary number (\$\w\$) of length", "binary string $1 of length"),
    (r"\b(?:binary|bit) (strings?)", "$1 $$@∈⦃0,1⦄$$"),
    (r"\bdigit (?:string|sequence)", "string of ‹0-9›"),
    (r"zero(?:e)?s and ones", "$$0,1$$"),
    (r"\b(?:an? )?(?:valid|correct|regular|balanced) (?:parenthes[ie]s|bracket) (?:sequence|string)", "$$@:string$$ $$@:balanced$$"),
    (r"\$(\w)\$ is the adjacency matrix of an? simple undirected graph(?: PLAIN)?", "$$${1}_{i,j}=${1}_{j,i}$$ $$${1}_{i,i}=0$$ $$$1∈⦃0,1⦄$$"),
    (r"no characters (?:except|other than) (.*) occur in PLAIN", "$$$2$$ consists of $1"),
    (r"(\$[^$]*∑[^$]*\$), (does|is)", "$1 $2"),
    (r"∑_\{\w=\d\}\^(?:\{[^{}]*\}|\w)", "∑"),
    (r"the total number of [a-z ]+, (\$∑)", "$1"),
    (r"\ban? (even|odd)-length string", "a string $$|@|:$1$$"),
    (r"((?:consist\w*|composed|string) (?:only )?of(?: only)?|,|and|or) (?:decimal )?digits\b( [^$]|[.,]|$)", "$1 ‹0-9›$2"),
];

#[rustfmt::skip]
const PHRASES_OF_VALUES: &[(&str, &str)] = &[
    (r"\$[\u{e000}-\u{e07f}]\u{e02d}[\u{e000}-\u{e07f}]\$ (\$[\u{e000}-\u{e07f}][,$])", "$1"),
    (r"\$\u{e061}\u{e02d}\u{e07a}\$,? (\$\u{e061}\u{e02d}[\u{e062}-\u{e079}]\$)", "$1"),
    (r"(\$[\u{e000}-\u{e07f},]+\$) ?\((?:[a-z ]+|\$[\u{e000}-\u{e07f}]{3}\$)\)", "$1"),
    // Ranges.
    (r"(?:exactly|precisely) (\$\|@\|=)", "$1"),
    (r"at least PLAIN and at most \$\|@\|=", "between $$$1$$ and $$|@|="),
    (r"in the (?:range|interval) (?:from )?PLAIN (?:to|through) ", "from $$$1$$ to "),
    (r"of (even|odd) length ", "$$|@|:$1$$ of length "),
    (r"^PLAIN (and PLAIN )?(are strings) of equal length ", "$$|$1|=|$3|$$ $$$1$$ $2$4 of length "),
    (r"\blength of (between|from|at) ", "length $1 "),
    (r"(?:of|with) (?:a )?length PLAIN and PLAIN", "of length between $$$1$$ and $$$2$$"),
    (r"with a maximum length of (?:\$\|@\|=([^$]+)\$|PLAIN)(?: characters)?", "$$@:string$$ $$|@|≤$1$2$$"),
    (r"(?:of|with|whose|has|have|having) (?:a )?lengths? (?:is )?(between|from|at|not|no|up)\b", "$$@:string$$ $$|@|$$ is $1"),
    (r"(?:between|from) PLAIN (?:and|to) \$\|@\|=([^$]+)\$", "$$$1≤|@|≤$2$$"),
    (r"(?:at most|up to|no more than|not exceed) \$\|@\|=", "$$|@|≤"),
    (r"(?:between|from|at least|not less than) PLAIN (?:and at most|and not (?:greater|more) than|and|to|through) PLAIN", "$$$1≤⋄≤$2$$"),
    (r"(?:each|every) (?:number|integer) (?:between |from )?\$1(?:≤⋄≤|,?…)[^$]+\$ (?:appears |occurs )?exactly once", "$$@:permutation$$"),
    (r"PLAIN contains (?:each of )?\$1,2,…,\w\$ exactly once(?: each)?", "$$$1:permutation$$"),
    (r"(?:contains )?(?:each|every) (?:number|integer|element|value) \$1≤⋄≤\w\$ (?:(?:appears|occurs) )?(?:in (?:the|this) (?:sequence|array) )?exactly once", "$$@:permutation$$"),
    (r"(?:in|from|within) (?:the )?(?:range|interval) \$?\[([^$,]+),([^$,]+)\]\$?", "$$$1≤⋄≤$2$$"),
    // Lists.
    (r"VALUES,? ?(?:,|and|or|and/or) (?:an? |the (?:letter|character) )?VALUES", "$$$1,$2$$"),
    (r"VALUES,? ?(?:,|and|or|and/or) (?:an? )?VALUES", "$$$1,$2$$"),
    (r"VALUES,? ?(?:,|and|or|and/or) (?:an? )?VALUES", "$$$1,$2$$"),
    (r"PLAIN,? and PLAIN", "$$$1,$2$$"),
    // Lengths and sums.
    (r"(lengths? of (?:the strings )?)\$(\w)_1,[^$]*…[^$]*\$", "$1$$${2}_i$$"),
    (r"(?:the )?total length of (?:all |the )*(?:strings )?\$(\w),(\w)\$", "$$∑(|$1|+|$2|)$$"),
    (r"(?:the )?(?:total|sum of(?: the)?(?: string)?) lengths? of (?:all |the )*(?:\w+ )?PLAIN", "$$∑|$1|$$"),
    (r"(?:the )?(?:(?:total|sum of(?: the)?) lengths? of (?:all |the |given |these |\$\w\$ )*(?:bracket )?[a-z]+(?:'? (?:combined|lines|strings|words))?|sum of (?:the )?string lengths)", "$$∑|@|$$"),
    (r"(?:the )?lengths? of (?:the |each |every )?(?:strings? )?PLAIN", "$$$1:string$$ $$|$1|$$"),
    (r"(?:(?:the )?length of (?:the|each|this) (?:string|word)|its length)", "$$|@|$$"),
    (r"of (?:length|size) PLAIN|length[- ]PLAIN|of length (?:\$\|@\|=([^$]+)\$)", "$$@:string$$ $$|@|=$1$2$3$$"),
    (r"(?:both )?(?:the )?(?:total )?(?:sums?|total) of (?:the |all |values? |elements? |in |of )*PLAIN", "$$∑($1)$$"),
    (r"\$∑\((\w_\{?1[^$]*\+…[^$]*)\)\$", "$$$1$$"),
    (r"\$([∑|][^$≤=]*)\$,? and (?:\$[^$]*:string\$ )?PLAIN", "$$$1,$2$$"),
    (r"(\$∑[^$]*\$) (?:over|across|in|for|among) (?:[a-z ]|\$[tT]\$)+?( (?:does|do|is|are|will|cannot))", "$1$2"),
    // Comparisons.
    (r"\$(\w)_\{i,j\}=(\d+)\$ (?:if |when )?\(?\$i=j\$\)?", "$$${1}_{i,i}=$2$$"),
    (r"\$([^$=]+[≤<])(\w_\{i,j\})=(\w_\{j,i\})([≤<][^$]+)\$", "$$$1$2$4$$ $$$2=$3$$"),
    (r"PLAIN are (?:all |both |each )?integers \$([^$]+)≤⋄≤([^$]+)\$", "$$$2≤$1≤$3$$"),
    (r"(permutation of (?:the )?(?:integers|numbers)) \$1≤⋄≤[^$]+\$", "permutation"),
    (r"\b(integers|numbers) \$([^$]+)≤⋄≤([^$]+)\$", "$1 $$$2≤@≤$3$$"),
    (r"PLAIN,? (?:(?:is|are|will be) )?(?:all |each |both )?(?:an? )?(?:integers? )?\$([^$]+)≤⋄≤([^$]+)\$", "$$$2≤$1≤$3$$"),
    (r"(?:^|\bthat )(?:all|each|every|both) (?:of the |of these |the )?(?:\w+ ){1,2}(?:is|are|will be) (?:integers )?\$([^$]+)≤⋄≤([^$]+)\$", "$$*:$1:$2$$"),
    (r"^(?:the (?:numbers|integers|indices|values|\w+ numbers)|each (?:number of \w+|of them)|they|these (?:integers|numbers))((?: are given [a-z -]+,? and)?) (?:is|are) (?:integers )?\$([^$]+)≤⋄≤([^$]+)\$", "$$$2≤@≤$3$$$1"),
    (r"\b(integers?|numbers?|values?|each|and) \$(-?\d[^$]*)≤⋄≤([^$]+)\$", "$1 $$$2≤@≤$3$$"),
    (r"\$([^$]+)≤⋄≤([^$]+)\$", "from $$$1$$ to $$$2$$"),
    (r"PLAIN is (?:divisible by|a multiple of) PLAIN", "$$$1%($2)=0$$"),
    (r"PLAIN (?:is|are) (?:not (?:divisible by|a multiple of)) PLAIN", "$$$1%($2)≠0$$"),
    (r"\$([^$,]+),([^$,]+)\$ are (?:all |both )?(?:multiples of|divisible by) PLAIN", "$$$1%($3)=0;$2%($3)=0$$"),
    (r"\$([^$,]+),([^$,]+)\$ are (?:coprime|relatively prime)", "$$gcd($1,$2)=1$$"),
    (r"(PLAIN.*)\b(?:none|neither) of them is PLAIN", "$1 $$$2≠$3$$"),
    (r"PLAIN (?:(?:does|do|will|can) ?not exceed|is not exceeding|(?:is|are|will be) (?:at most|up to|no more than|not (?:greater|more|larger) tha[nt]|no (?:greater|larger) than|less than or equal to)) PLAIN", "$$$1≤$2$$"),
    (r"\$∑\((\w+),(\w+)\)≤([^$,]+),([^$,]+)\$,? respectively", "$$∑$1≤$3;∑$2≤$4$$"),
    (r"\$([^$,]+),([^$,]+)≤([^$,]+),([^$,]+)\$,? respectively", "$$$1≤$3;$2≤$4$$"),
    (r"PLAIN (?:is|are) (?:an? )?(?:integers? )?(?:at least|(?:greater than|larger than) or equal to|not? (?:less|smaller) than) PLAIN", "$$$1≥$2$$"),
    (r"PLAIN (?:is|are) (?:an? )?(?:integers? )?(?:greater|larger) than PLAIN", "$$$1>$2$$"),
    (r"^(?:all|each|every) [a-z -]+ with (?:an )?absolute values? (?:of )?at most PLAIN", "$$*:-$1:$1$$"),
    (r"\b(integers?|numbers?),? (?:that (?:is|are) |each )?(?:less than or equal to|no (?:greater|larger|more) than|not (?:exceeding|greater than)|at most) \$(\d[^$≤<=]*)\$", "$1 $$@≤$2$$"),
    (r"\b(integers?|numbers?),? (?:less|smaller) than \$(\d[^$≤<=]*)\$", "$1 $$@<$2$$"),
    (r"(?:^(?:each|all) of (?:these|them)(?: \w+)? (?:is|are) at most|none of (?:which|them) exceeds?|number of test ?cases, at most) \$(\d[^$≤<=]*)\$", "$$@≤$1$$"),
    (r"PLAIN (?:is|are) (?:less|smaller) than PLAIN", "$$$1<$2$$"),
    (r"PLAIN is \$(≤[^$]+)\$", "$$$1$2$$"),
    (r"(\$\|[^$]+\|)\$ (?:is|are|equals)(?: equal to| exactly| each)? PLAIN", "$1=$2$$"),
    (r"\$\|(\w),(\w)\|\$ are (?:equal|the same)|\$(\w),(\w)\$ have (?:equal|the same) lengths?", "$$|$1$3|=|$2$4|$$"),
    // Single items.
    (r"(?:the )?first (?:character|letter|digit) of \$(\w)_i\$ is|\$(\w)_i\$ (?:begins|starts) with(?: an?)?", "$$$1${2}_{i,1}$$ is"),
    (r"(?:the )?first (?:character|letter|digit) of \$(\w)\$ is|\$(\w)\$ (?:begins|starts) with(?: an?)?", "$$$1${2}_1$$ is"),
    (r"(?:the )?last (?:character|letter|digit) of \$(\w)\$ is|\$(\w)\$ ends (?:with|in)(?: an?)?", "$$$1${2}_{last}$$ is"),
    (r"(?:the )?first and (?:the )?last (?:characters|letters) of (?:the string )?\$(\w)\$ are", "$$${1}_1,${1}_{last}$$ are"),
    (r"(?:the )?first (?:character|letter) of \$(\w)_(\w)\$ is", "$$${1}_{$2,1}$$ is"),
    (r"(?:the )?PLAIN-?(?:st|nd|rd|th) (?:character|letter) of \$(\w)_(\w)\$ is", "$$${2}_{$3,$1}$$ is"),
    (r"\$(\w)\$ does not end (?:with|in) (?:an? )?VALUES", "$$${1}_{last}≠$2$$"),
    (r"\$(\w(?:,\w)*)\$ (?:has no|do(?:es)? not (?:have|contain)(?: any)?|(?:is|are) given without(?: any)?) leading (?:zero(?:e?s)?|\$[0\u{e030}]\$)", "$$$1:unpadded$$"),
    (r"\$(\w)\$ does not (?:begin|start) with (?:an? )?VALUES|\$(\w)_1\$ is not VALUES", "$$$1${3}_1≠$2$4$$"),
    (r"no two (?:adjacent|neighbou?ring|consecutive) (?:characters|letters|elements) (?:in|of) \$(\w)\$ are (?:equal|the same)", "$$${1}_i≠${1}_{i+1}$$"),
    (r"\$(\w_1)\$ is not zero", "$$$1≠0$$"),
    (r"\$(\w),(\w)\$ are not equal\b( to)?", "$$$1≠$2$$$3"),
    (r"(?:(?:has|have|contains?|there are) no|do(?:es)? not (?:have|contain)(?: any)?|(?:is |are )?(?:given |written )?without(?: any)?) (?:extra |unnecessary )?leading zero(?:e?s)?", "$$:unpadded$$"),
    (r"PLAIN (?:is|are) not (?:equal to )?VALUES", "$$$1≠$2$$"),
    // Counts.
    (r"for (?:every|each) [a-z]+ from \$1\$ to \$\w\$,? there is at least one [a-z]+ (?:of|with) (?:that|this) [a-z]+", "$$§:covering$$"),
    (r"(?:any|each|every) (?:integer|value|number|integer value) (?:appears|occurs) (?:in \$(\w)\$ )?(?:no more than|at most) twice", "$$§#each#≤2$$"),
    (r"\b(?:each|every|all) (?:of )?(?:the )?(?:integers?|numbers?|values?|colou?rs?|types?)(?: \$\w\$)?(?: \(?\$[^$]*≤[^$]*\$\)?| from \$1\$ to PLAIN)? (?:occurs?|appears?|is present) (?:in (?:the|this) (?:sequence|array) )?at least once(?: (?:in|among) (?:the )?(?:\w+ )?PLAIN| in the \w+)?", "$$§:covering$$"),
    (r"(?:there is )?at least one [a-z ]+ of each (?:type|kind|colou?r)\b", "$$§:covering$$"),
    (r"^(?:for each (?:integer )?\$1≤i≤\w\$,)? *there (?:is|exists) (?:an integer )?\$[^$]*j[^$]*\$ such that \$(\w)_j=i\$", "$$$1:covering$$"),
    (r"\$(\w)\$ contains at least one occurrence of each of \$1,2,…,\w\$", "$$$1:covering$$"),
    (r"^\$i\$ (?:appears|occurs) in \$(\w)\$ exactly three times", "$$$1#each#=3$$"),
    (r"(?:for each \$i\$ with \$1≤i≤\w\$, ?|each (?:number|integer|value)(?: from \$1\$ to \$\w\$)? |^\$i\$ )(?:\$i\$ )?(?:appears|occurs)(?: in \$\w\$| in the \w+)? exactly (?:twice|two times)", "$$§#each#=2$$"),
    (r"(?:there (?:is|are) )?at least two (?:different|distinct) (?:characters|letters)(?: in PLAIN)?", "$$|§|#distinct#≥2$$"),
    (r"(?:there (?:is|are) )?at least two (?:different|distinct) (?:numbers|integers|elements|values)|not all (?:the )?(?:numbers|elements|values)(?: of the array)? are (?:equal|the same)|there (?:is|exists) (?:at least one |a )(?:such )?pair[a-z ]*(?:\$[^$]*\$ )?(?:such )?that \$\w_[ijk]≠\w_[ijk]\$", "$$§#distinct#≥2$$"),
    (r"(?:there (?:is|are) )?at most PLAIN (?:different|distinct) (?:characters|letters) in (?:the )?(?:string )?PLAIN", "$$$2#distinct#≤$1$$"),
    (r"(?:there is )?at least one (?:of the \w+|\w+)(?: \$\w_\{?i\}?\$)? (?:is|has|with) (?:an? )?(?:strictly )?(?:non-?zero|positive|greater than (?:zero|\$0\$))(?: score| value)?|(?:there is |contains )at least one (?:non-?zero|positive) \w+", "$$∑§≥1$$"),
    (r"at least one of \$(\w),(\w)\$ is (?:not zero|non-?zero|not \$0\$)", "$$$1≠0∨$2≠0$$"),
    (r"(exactly|at least|at most) \$([^$,]+),([\u{e000}-\u{e07f}])s?\$", "$1 $$$2$$ occurrences of $$$3$$"),
    (r"at most PLAIN occurrences of VALUES", "$$@#$2#≤$1$$"),
    (r"(exactly|at least) one (?:cell|square) (?:with|that (?:is|contains)|containing|is) ", "$1 one "),
    (r"^(?:at least one (?:of )?)\$(\w)_[^$]*\$ is VALUES", "$$$1#$2#≥1$$"),
    (r"^(?:at least one (?:of )?)\$(\w)_[^$]*\$ is (?:positive|not \$0\$|non-?zero)", "$$∑$1≥1$$"),
    (r"\$(\w)_i=(\d+)\$ for at least one \$i\$", "$$$1#$2#≥1$$"),
    (r"PLAIN contains (?:an? |the (?:character|letter) )?\$([\u{e000}-\u{e07f}])\$(\.|$)", "$$$1#$2#≥1$$"),
    (r"\b(at least|at most|exactly) (?:one|once|\$1\$) (?:\w+ ){0,3}?VALUES and (?:exactly )?one (?:\w+ ){0,3}?VALUES", "$1 one $$$2,$3$$"),
    (r"one VALUES, one VALUES,? and one VALUES", "exactly one $$$1,$2,$3$$"),
    (r"(?:each of )?VALUES (?:each )?(?:exists|occurs?|appears?) exactly once(?: each)?(?: in PLAIN)?", "$$$2@#$1#=1$$"),
    (r"exactly (?:one|\$1\$) (?:occurrence of |character |square |cell )?VALUES", "$$@#$1#=1$$"),
    (r"at least (?:one|\$1\$) (?:occurrence of |character |letter )?VALUES", "$$@#$1#≥1$$"),
    (r"at least PLAIN occurrences of VALUES", "$$@#$2#≥$1$$"),
    (r"(?:exactly|precisely) PLAIN occurrences of VALUES", "$$@#$2#=$1$$"),
    (r"there (?:exists|is) exactly one (?:pair |square |cell )?\$[^$]*\$(?: \([^()]*\))? such that \$([^$=]+)=([^$]+)\$", "$$$1#$2#=1$$"),
    (r"there (?:exists|is) (?:an? |at least one |one or more |some )?(?:pair |square |cell |integer )?\$[^$]*\$,?(?: \([^()]*\))? such that \$([^$=]+)=(\d+|[\u{e000}-\u{e07f}])\$", "$$$1#$2#≥1$$"),
    (r"there (?:exists|is) (?:an? |at least one |some )?\$i\$(?: \([^()]*\))? such that \$(\w+)(?:≥1|>0|≠0)\$", "$$∑$1≥1$$"),
    (r"(?:at least one|an?|one or more) (?:quer(?:y|ies)|operations?|events?|commands?) (?:is )?(?:of|in|with) (?:the )?(?:(?:type|format|form|kind) VALUES|\$(\d)\$(?:-?\w\w)? (?:type|format|form|kind))|(?:at least one|an?) (?:type[- ]VALUES|\$(\d)\$-type) (?:query|operation|event)", "$$@#$1$2$3$4#≥1$$"),
    // Members.
    (r"(?:each|every|all) (?:\w+ )?(?:characters?|letters?) (?:of|in) PLAIN (?:is|are) (?:either |one of )?VALUES", "$$$1:string$$ $$$1∈⦃$2⦄$$"),
    (r"PLAIN (?:only |all |each )?(?:consists?|contains?|(?:is|are) (?:all )?composed) (?:only |solely )?(?:of )?(?:only )?(?:the )?(?:characters |letters )?VALUES", "$$$1:string$$ $$$1∈⦃$2⦄$$"),
    (r"PLAIN (?:is|are|will be|can (?:only |either )?be) (?:either |equal to |one of |each |an? |the |following:? |characters? |strings? )*VALUES", "$$$1∈⦃$2⦄$$"),
    (r"(?:consist\w*|composed|containing|contains|of|each|is|are|be|characters|symbols) (?:only |solely |of |either |one |equal to |an? |the |characters? |letters? |digits )*VALUES_OF_SEVERAL", "$$@∈⦃$1⦄$$"),
    (r"\$([\u{e000}-\u{e07f},]+)\$", "$$@∈⦃$1⦄$$"),
    (r"\$([^$∈]+)∈([^$]+)\$,? and so (?:is|are) PLAIN", "$$$1,$3∈$2$$"),
    (r"^if \$(\w+)=(\d)\$", "$$$1∈⦃$2⦄$$ if"),
    // Graphs.
    (r"no \w+ (?:connects|joins|goes from|leads from) (?:an?|the) \w+ (?:to|with) itself", "$$:loopless$$"),
    (r"no two \w+ (?:connect|join) the same (?:pair of|two) \w+|no pair of \w+ (?:is listed|is given|appears|occurs) (?:twice|more than once)", "$$:single$$"),
    (r"\$\((\w_i),(\w_i)\)≠\((\w_j),(\w_j)\)\$ and \$\(\w_i,\w_i\)≠\(\w_j,\w_j\)\$", "$$⦃$1,$2⦄≠⦃$3,$4⦄$$"),
    (r"there (?:is|are) no (?:pairs? )?\$i,j\$,? such that \$([^$=]+)=([^$=]+)\$", "$$$1≠$2$$"),
    (r"the same pair PLAIN does not appear (?:twice|more than once|multiple times)", "$$$1:distinct$$"),
    (r"(?:no|not (?:contain|have)(?: any)?|neither|without) (?:self-?)? ?loops?,? (?:or|nor|and|and no) (?:multiple|multi|double|parallel|duplicated?|repeated)[ -]?edges?|(?:no|not (?:contain|have)(?: any)?|neither|without) (?:multiple|multi|double|parallel|duplicated?|repeated)[ -]?(?:edges?)?,? (?:or|nor|and|and no) (?:self-?)? ?loops?", "$$:loopless$$ $$:single$$"),
    (r"(?:no|not (?:contain|have)(?: any)?|without) (?:self-?)? ?loops?|(?:every|each) \w+ (?:is between|connects) two (?:different|distinct) \w+", "$$:loopless$$"),
    (r"(?:no|not (?:contain|have)(?: any)?|without) (?:multiple|multi|double|parallel|duplicated?|repeated)[ -]?edges?|at most one (?:road|edge|bridge|flight|connection|street|friendship) (?:between|connecting) (?:any |each |every |a )?(?:two|pair of) \w+|each (?:edge|pair(?: of \w+)?) appears at most once|all (?:the )?(?:edges|roads) are (?:distinct|different)", "$$:single$$"),
    (r"(^|\bthat )(?:the )?(?:graph|network) of (?:[a-z]+ ){1,4}(is|forms) (an?) ", "$1$2 $3 "),
    (r"\b(?:define|form)s? (?:a )?tree(?: structure)?(?: (?:of|with|on) PLAIN vertices)?|\bgraphs are trees", "form a tree"),
    (r"for (?:any|each|every) pair of \w+,? there (?:is|exists) (?:at most|no more than) one \w+ (?:connecting|between) them|(?:each pair of|any two) \w+ (?:is|are) connected by (?:at most|no more than) one \w+|no (?:pair of|two) \w+ (?:is|are) connected by more than one \w+", "$$:single$$"),
    (r"(?:each|every) (?:\(?(?:un)?ordered\)? )?(?:pair|road|edge|trail)(?: of \w+| \$[^$]*\$)? (?:is built|is \w+ed|is given|appears|occurs) (?:at most|no more than) once|no (?:\(?unordered\)? )?(?:pair|road|edge)(?: of \w+)? (?:is \w+ed|(?:is|will be) given|appears|occurs|meets)(?: in (?:the|this) \w+)? (?:twice|more than once)(?: in this list)?|all (?:PLAIN )?unordered pairs are distinct", "$$:pairs$$"),
    (r"(?:is|are|be|forms?|describes?|represents?|given|make up|constitutes?) (?:an? )(?:valid |undirected |weighted |rooted |unrooted )*tree\b", "$$:tree$$"),
    (r"\bsimple(,? (?:and )?(?:connected|undirected|directed|weighted|graph))|((?:(?:graph(?: \$\w\$| given[a-z ]*)?|\$G\$) is|connected and|connected) )simple", "$2$$:loopless$$ $$:single$$$1"),
    (r"((?:graph\b[^.]*? (?:is|be)|\$:single\$,?(?: and)?(?: undirected)?|(?:given|is) an?(?: undirected| weight?ed| unweighted)*,?) )connected\b|(?:there is|exists) a (?:route|path) between (?:any|every|all) (?:two|pairs? of) \w+|(?:one can|it is possible to|you can) (?:travel|get|go|move|reach) (?:between any (?:two|pair of) \w+|from (?:any|every|each) \w+ to (?:any|every) (?:other )?\w+|any \w+ from any (?:other )?\w+)(?: (?:using|by|via|through) [a-z ]+)?", "$1$$:connected$$"),
    (r"all (?:the )?\w+ are connected(?: (?:via|by|with) \w+)?|^(.*\bthat |^)(?:the \w+|\$\w\$|(?-i:[A-Z])\w+) is connected(\.|$)", "$1$$:reachable$$"),
    (r"(?:there is|exists) (?:exactly one|a unique) (?:simple )?(?:route|path|way) between (?:any|every|each) (?:two|pair of) \w+", "$$:tree$$"),
    (r"there (?:is|exists) (?:a|at least one) (?:route|path) from \w+ \$1\$ to \w+ \$n\$|possible to (?:reach \w+ \$n\$ from \w+ \$1\$|get from \w+ \$1\$ to \w+ \$n\$)", "$$:path$$"),
    (r"directed acyclic graph|is a (?:DAG|forest)|graph is acyclic|(?:no|not (?:contain|have)(?: any)?) (?:directed )?cycles", "$$:acyclic$$"),
    (r"(?:no more than|never more than|at most) one (?:road|edge|bridge|flight|connection|street|route) (?:between|connecting) (?:any |each |every |a )?(?:two pairs of|two|pair of) \w+|no (?:edge|road) (?:appears|occurs|is listed) (?:twice|more than once)|no multiple [a-z ]{1,20} connecting the same pair of \w+", "$$:single$$"),
    // Traits.
    (r"\ball (?:(?:the|given|these|initial|blocked|PLAIN) )*((?:[a-z]+ )?(?:points|cells|positions|locations|pairs))(?: \$\([^$]*\)\$)?(?: in (?:the input|a test))? are", "$2 are"),
    (r"\bno duplicates in the list of (?:segments|points|pairs)|\bno two equal (?:segments|points|pairs)(?: in this list)?|\bno cell is occupied by (?:two or more|more than one) [a-z ]+", "$$@:points$$"),
    (r"(?:the )?(?:sequence |array )?PLAIN is non-?increasing", "$$$1:descending$$"),
    (r"(?:(?:the )?(?:string|word) )?PLAIN is a palindrome(?: string)?", "$$$1:palindrome$$"),
    (r"\b(?:is a palindrome|palindrom(?:e|ic) string)\b", "$$@:palindrome$$"),
    (r"(?:all |each )?PLAIN (?:is|are) (?:an? )?(?:integer )?powers? of (?:two|\$2\$)|\$(\w)=2\^\{?[a-z]\}?\$ for some [a-z -]+(?:\$\w(?:≥0)?\$)?", "$$$1$2:power$$"),
    (r"(?:all (?:the )?(?:characters|letters) (?:in|of) PLAIN are (?:pairwise )?(?:distinct|different))|each letter appears (?:no more than|at most) once in (?:each |the )?(?:string )?PLAIN", "$$$1$2:letters$$"),
    (r"\b(?:distinct|different) (\$@∈⦃[\u{e000}-\u{e07f},]+⦄\$)", "$$@:letters$$ $1"),
    (r"\b(?:numbers|elements|values) in each (?:line|row) form a permutation(?: of integers \$[^$]*\$)?", "$$§:permutation$$"),
    (r"(?:points|pairs|cells|coordinates|positions|segments)(?: in the input)? are (?:all |pairwise )*(?:distinct|different|unique)|no two [a-z]+ coincide|each (?:request|point|pair) is (?:unique|distinct)|(?:there (?:are|will be) )?no duplicate points|no (?:range|pair|point) (?:appears|occurs|will occur) (?:twice|more than once)", "$$@:points$$"),
    (r"(?:there are )?no two [a-z]+(?: [a-z]+)? (?:that )?(?:(?:are|will be)(?: located| placed)? (?:at|in|on)|occupy|share|have) the same (?:point|position|place|cell|square|location|coordinate)s?|(?:all |the )*(?:[a-z]+ )?(?:(?:are|lie|stand) (?:\w+ )?(?:at|in|on)|have) (?:pairwise )?(?:different|distinct) (?:point|position|place|cell|location|coordinate)s|(?:all |the |initial )*(?:positions|locations) of [a-z]+(?: [a-z]+)? are (?:all |pairwise )*(?:distinct|different)", "$$:places$$"),
    (r"(?:there (?:is|are) )?no pairs? of indices (?:PLAIN )?such that \$(\w)_i=\w_j\$", "$$${2}_i≠${2}_j$$"),
    (r"\$(\w)_1,?…,?\w_\w\$ are distinct,? (?:and )?the same (?:goes|holds) for \$(\w)_1,?…,?\w_\w\$", "$$${1}_i:distinct$$ $$${2}_i:distinct$$"),
    (r"PLAIN (?:are|is) (?:all |pairwise |mutually )*(?:distinct|different|unique)(?: from each other)?", "$$$1:distinct$$"),
    (r"(?:(?:all |the |of |these |given )+(?:strings|words|(?:\w+ )?names)(?: in the (?:input|list))? are|each (?:word|(?:\w+ )?name) is) (?:all |pairwise )*(?:distinct|different|unique)|no two (?:words|names|strings) are (?:the same|equal|identical)|no two \w+ have the same name", "$$|@|:distinct$$"),
    (r"(?:(?:all |the |of |these |given )+(?:numbers|elements|integers|values)(?: in the (?:given )?(?:input|array|list|sequence))? are|each (?:number|value) is) (?:all |pairwise )*(?:distinct|different|unique)", "$$@:distinct$$"),
    (r"(^|\bthat )(?:(?:all|the) (?:the |these )?(?:[a-z]+ )?[a-z]+s(?: of the [a-z]+)?|[a-z]+s of the [a-z]+) are (?:all |pairwise )*(?:distinct|different|unique)(\.|$| and )", "$1$$§:distinct$$$2"),
    (r"(^|\bthat )(?:each [a-z]+ is (?:distinct|unique)|no [a-z]+ (?:appears|occurs|is listed) (?:twice|more than once))(\.|$| and | in the input)", "$1$$§:distinct$$$2"),
    (r"(\$|\b(?:two|three|four|five|of)) (?:pairwise |positive )*(?:distinct|different|unique)((?: positive| non-negative)* (?:integers|numbers|strings|values|digits))", "$1 $$@:distinct$$$2"),
    (r"PLAIN (?:is|are) (?:an? |the |each |both )?(?:permutations?|(?:\w+ )?sequence (?:\$[^$]*\$ )*obtained by (?:permuting|rearranging))(?: of)?(?: size| length| (?:the )?(?:integers|numbers))?(?: \$\(?(?:1,[^$]*|0,[^$]*|\w)\$\)?| \$[^$]*≤⋄≤[^$]*\$| from \$1\$ to \$\w\$)?", "$$$1:permutation$$"),
    (r"\b(?:numbers|integers|elements) form a permutation", "$$@:permutation$$"),
    (r"PLAIN (?:is|are) (?:not decreasing|non-?decreasing|sorted in (?:ascending|non-?decreasing) order)", "$$$1:sorted$$"),
    (r"PLAIN (?:is|are) strictly increasing", "$$$1:sorted$$ $$$1:distinct$$"),
    (r"(?:in |sorted in |is )strictly (?:increasing|ascending)(?: order)?", "$$@:sorted$$ $$@:distinct$$"),
    (r"(?:in |sorted in )(?:the )?non-?decreasing order", "$$@:sorted$$"),
    (r"(?:in |sorted in )(?:the )?(?:increasing|ascending) order", "$$@:increasing$$"),
    (r"(PLAIN) non-?decreasing (elements|integers|numbers)", "$1 $$@:sorted$$ $3"),
    (r"(?:in |sorted in )(?:the )?(?:non-?increasing|decreasing|descending) order", "$$@:descending$$"),
    (r"PLAIN are (?:all )?primes? and distinct|PLAIN are distinct primes", "$$$1$2:prime$$ $$$1$2:distinct$$"),
    (r"PLAIN (?:is|are|will be) (?:an? |all )?(prime|even|odd)s?\b(?: numbers?| integers?)?", "$$$1:$2$$"),
    (r"\$([^$:]*[+*][^$:]*):even\$", "$$($1)%2=0$$"),
    (r"\b(even|odd)(?: positive)? (integer|number)s? PLAIN", "$$$3:$1$$"),
    (r"PLAIN (?:is|are) (?:an? |all |each )*(?:\$[^$]*@[^$]*\$ )*(string|integer)s?\b", "$$$1:$2$$ $0"),
    (r"\bpositive (integers?|numbers?)", "$$@:positive$$"),
    (r"\bnon-?negative (integers?|numbers?)", "$$@:natural$$"),
    (r"\b(?:real|decimal|floating[ -]point) (numbers?|values?)", "$$@:real$$"),
    (r"(?:at most |exactly |up to |to (?:the )?)?\$(\d+)\$(?:-?\w\w)? (?:decimals|decimal (?:places?|digits)|digits? after the decimal point)", "$$.:$1$$"),
    (r"(?:nodes|cities|vertices|rooms|computers|planets|courses|pupils) are numbered \$1,2,?…,(\w)\$", "$$*:1:$1$$"),
];

pub fn rewritten(sentence: &str) -> String {
    fn table(phrases: &[(&str, &'static str)]) -> Rewrites {
        const VALUE: &str = r"(?:[\u{e000}-\u{e07f}]+|-?\d+|…)";
        let values = format!("({VALUE}(?:,{VALUE})*|[A-Za-z](?:,[A-Za-z])+)");
        let patterns = Vec::from_iter(phrases.iter().map(|(from, to)| {
            let from = (from.replace(
                "VALUES_OF_SEVERAL",
                &format!(
                    r"\$({VALUE}(?:,{VALUE})+|[\u{{e000}}-\u{{e07f}}]+|[A-Za-z](?:,[A-Za-z])+)\$"
                ),
            ))
            .replace("VALUES", &format!(r"\${values}\$"))
            .replace("PLAIN", r"\$([^$ ≤≥<>=≠∈:#]+)\$");
            (format!("(?i){from}"), *to)
        }));
        Rewrites::new(&Vec::from_iter(
            patterns.iter().map(|(from, to)| (&**from, *to)),
        ))
    }
    static TABLES: LazyLock<[Rewrites; 2]> = LazyLock::new(|| {
        [
            table(&[WORDINGS, PHRASES].concat()),
            table(PHRASES_OF_VALUES),
        ]
    });
    let text = TABLES[0].apply(&with_ordinals_as_numbers(&with_numbers_as_digits(sentence)));
    TABLES[1].apply(
        &regex!("‹(.-.)›").replace_all(&text, |it: &Captures| format!("${}$", quote(&it[1]))),
    )
}

pub const NUMBERS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];

/// Only where the word is a length, a count of letters or a number of decimals.
fn with_numbers_as_digits(sentence: &str) -> String {
    let places = regex!(
        r"\b((?:of length|string of|word of) )(\w+)\b()|(exactly |at least |at most )(tw\w+|th\w+|f\w+)( \$[\u{e000}-\u{e07f}])|(of |exceed )(\w+)( digits| characters| lowercase| uppercase)|()\b(\w+)(-character|-letter|-digit| decimal (?:places?|digits)| decimals| digits? after)"
    );
    with_digits(sentence, places, &NUMBERS)
}

/// Only where the word tells a kind of line or a decimal place.
pub fn with_ordinals_as_numbers(sentence: &str) -> String {
    let places = regex!(
        r"()\b(\w+)((?: (?:or|and) (?:the )?\w+)?[ -](?:type|kind|format|form|decimal place)s?\b)"
    );
    let ordinals = ["first", "second", "third", "fourth", "fifth", "sixth"];
    with_digits(&with_digits(sentence, places, &ordinals), places, &ordinals)
}

/// Each match of `places` captures a word, and the text before and after it.
fn with_digits(sentence: &str, places: &Regex, words: &[&str]) -> String {
    let replaced = places.replace_all(sentence, |found: &Captures| {
        let (whole, [before, word, after]) = found.extract();
        match words.iter().position(|it| *it == word) {
            Some(at) => format!("{before}${}${after}", at + 1).replace("$ $", ","),
            None => whole.to_owned(),
        }
    });
    replaced.into_owned()
}

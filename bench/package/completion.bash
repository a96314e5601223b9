# Completion for bash and zsh. The build puts `_gridmill_words COMMAND PREVIOUS` before this: it
# prints the words that may follow PREVIOUS, or the options if PREVIOUS is "-".
# Where none of them fits, the shell offers file names.

_gridmill_offer() { # POSITION COMMAND PREVIOUS CURRENT
    local command=$2 previous=$3
    [[ $1 -gt 1 ]] || command=''
    [[ $previous != - ]] || previous=''
    [[ $4 != -* ]] || previous=-
    _gridmill_words "$command" "$previous"
}

_gridmill_bash() { # PROGRAM CURRENT PREVIOUS
    local offer
    offer=$(_gridmill_offer "$COMP_CWORD" "${COMP_WORDS[1]}" "$3" "$2")
    mapfile -t COMPREPLY < <(compgen -W "$offer" -- "$2")
}

if [[ -n ${ZSH_VERSION-} ]]; then
    # shellcheck disable=SC2046,SC2154 # zsh sets these variables, and the offer is a list of words
    compadd -- $(_gridmill_offer $((CURRENT - 1)) "${words[2]}" "${words[CURRENT - 1]}" "$PREFIX") ||
        _files
else
    complete -o default -F _gridmill_bash gridmill
fi

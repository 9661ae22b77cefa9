#!/usr/bin/env bash
# Imports a ruleset, creates a game and plays three turns against a running server, checking each.
# The script is the GM: an app would send the prompt to its model, and commit what came back.
# Needs curl and jq. If the server has keys, set LOREMESH_KEY.
set -euo pipefail

usage() {
  echo "usage: $0 [RULESET] [--layer ID] [--world FILE] [--server URL]" >&2
  exit 2
}

here=$(dirname "$0")
ruleset=$here/../services/catalog/samples/ruleset.json
world=$here/../services/catalog/samples/world.json
server=http://127.0.0.1:7420
layer=
while (($#)); do
  case $1 in
    --layer) layer=${2-}; shift || usage ;;
    --world) world=${2-}; shift || usage ;;
    --server) server=${2-}; shift || usage ;;
    -*) usage ;;
    *) ruleset=$1 ;;
  esac
  shift || usage
done

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# post PATH: sends standard input as JSON, and prints the answer.
post() {
  local answer headers=(-H 'content-type: application/json')
  [[ -z ${LOREMESH_KEY-} ]] || headers+=(-H "authorization: Bearer $LOREMESH_KEY")
  answer=$(curl -sS --fail-with-body "${headers[@]}" --data-binary @- "${server%/}/$1") ||
    fail "$1 $answer"
  printf '%s\n' "$answer"
}

# import FILE: prints the document's id. A ruleset's catalog files go along.
import() {
  local file
  [[ -r $1 ]] || fail "cannot read $1"
  for file in "$1" "$(dirname "$1")"/catalogs/*.json; do
    [[ ! -f $file ]] || base64 <"$file" | tr -d '\n' | jq -Rs --arg name "${file##*/}" '{name: $name, content: .}'
  done |
    jq -s '.[0] + {beside: (.[1:] | map({key: "catalogs/\(.name)", value: .content}) | from_entries)}' |
    post loremesh.catalog.v1.CatalogService/ImportFile | jq -er .id
}

# call METHOD [JSON]: a call on the game.
call() {
  jq --arg game "$game" '. + {gameId: $game}' <<<"${2:-"{}"}" | post "loremesh.game.v1.GameService/$1"
}

# turn BEGIN_JSON REPLY: sets $begun and $played.
turn() {
  begun=$(call BeginTurn "$1")
  played=$(call CommitTurn "$(jq --arg reply "$2" '{turnToken, reply: $reply}' <<<"$begun")")
  jq -r '"\nTurn \(.turn.number), day \(.game.clock.day): \(.turn.narration)"' <<<"$played"
}

# expect WHAT JSON JQ_ARGUMENTS...
expect() {
  jq -e "${@:3}" <<<"$2" >/dev/null || fail "$1: $2"
  echo "  ok: $1"
}

# Everything that a turn can change.
standing() {
  { call GetGame | jq '.game | {flags, clock, place: .world.place}'; call GetParty; } | jq -cs .
}

ruleset_id=$(import "$ruleset")
world_id=$(import "$world")
story_id=$(import "$here/first-turn.story.json")
game=$(
  jq -n --arg ruleset "$ruleset_id" --arg world "$world_id" --arg story "$story_id" --arg layer "$layer" \
    '{rulesetId: $ruleset, worldId: $world, storyId: $story, layers: ([$layer] - [""]), party: [{name: "Ira"}]}' |
    post loremesh.game.v1.GameService/CreateGame | jq -er .game.id
)
echo "Game $game: $ruleset_id${layer:+ with $layer}, in $world_id"

turn '{"message": "We make camp."}' 'A figure steps out of the rain and asks for a place by the fire.'
expect "a story event fired" "$played" '.turn.fired == ["stranger"]'
expect "the GM was told of it" "$begun" '.prompt.turn | contains("A soaked stranger")'
guidance=$(jq -r --arg layer "$layer" '.layers[]? | select(.id == $layer) | .gm.guidance // empty' "$ruleset")
if [[ -n $guidance ]]; then
  # shellcheck disable=SC2016 # jq's own variable
  expect "the prompt carries the layer's guidance" "$begun" --arg text "$guidance" '.prompt.standing | contains($text)'
fi

check=$(jq -r '"[skill_check: skill=\"\((.sheet.skills[0] // .sheet.abilities[0]).label)\"" +
  " difficulty=\"\(.resolution.difficultyLadder[0].label)\"]"' "$ruleset")
turn '{"message": "I help her pitch a tent."}' "The wind fights you for it. $check [story: flag=\"trust\" add=\"1\"]"
expect "a check was rolled" "$played" '[.turn.segments[].check.result // empty] | length == 1'
expect "the clock moved" "$played" '.game.clock == {day: 1, hour: 8, minute: 30}'
before=$(standing)

turn '{"message": "We travel with her."}' \
  "Two days on, she trusts you with her map. [world: days=\"2\"] [story: event=\"map_given\"] [inventory: item=\"Damp Map\"] $check"
expect "every tag was accepted" "$played" '.turn.refusals == [] and .turn.marked == ["map_given"]'
expect "story, clock and bag all changed" "$(standing)" \
  '.[0].flags == {trust: 3, has_map: true} and .[0].clock.day == 3 and .[1].members[0].bag != []'

turn '{"regenerate": true, "action": "none"}' 'She shakes her head. Not today.'
expect "turn 3 was told again, with no check" "$played" '.turn | .number == 3 and .swipe == 1 and all(.segments[]; .prose)'
[[ $(standing) == "$before" ]] || fail "regenerating left something behind: $(standing)"
echo "  ok: regenerating undid all of it"

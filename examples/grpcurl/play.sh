#!/usr/bin/env bash
# One turn by reflection, with no generated code. Needs grpcurl and jq.
#
#   play.sh 127.0.0.1:7420
set -euo pipefail
server=${1:-127.0.0.1:7420}

# call METHOD < REQUEST
call() {
  grpcurl -plaintext ${LOREMESH_KEY:+-H "authorization: Bearer $LOREMESH_KEY"} -d @ "$server" "loremesh.game.v1.GameService/$1"
}

game=$(call CreateGame <<<'{"rulesetId": "sample/lantern-road", "worldId": "sample-world"}' | jq -r .game.id)
token=$(jq -n --arg gameId "$game" '{$gameId, message: "I run to the hall."}' | call BeginTurn | jq -r .turnToken)
jq -n --arg gameId "$game" --arg turnToken "$token" --arg reply 'You are late. [place: name="Wick Hall"]' \
  '{$gameId, $turnToken, $reply}' | call CommitTurn | jq -r '.turn.narration, "Now at \(.game.world.place.name)."'

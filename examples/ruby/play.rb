# frozen_string_literal: true

# One turn with a person as the GM, and its segments shown by kind.
#
#   apt install ruby-grpc ruby-grpc-tools libprotobuf-dev && ./generate.sh generated
#   ruby -I generated play.rb 127.0.0.1:7420

require 'loremesh/game/v1/game_service_services_pb'

Api = Loremesh::Game::V1

games = Api::GameService::Stub.new(ARGV.fetch(0, '127.0.0.1:7420'), :this_channel_is_insecure, timeout: 15)
metadata = ENV.key?('LOREMESH_KEY') ? { 'authorization' => "Bearer #{ENV['LOREMESH_KEY']}" } : {}

new_game = Api::CreateGameRequest.new(ruleset_id: 'sample/lantern-road', world_id: 'sample-world', party: [{ name: 'Wren' }])
game_id = games.create_game(new_game, metadata:).game.id

draft = games.begin_turn(Api::BeginTurnRequest.new(game_id:, message: 'I climb the hall.'), metadata:)
reply = 'Up the drainpipe you go. [skill_check: skill="Scramble" difficulty="Fair"]'
played = games.commit_turn(Api::CommitTurnRequest.new(game_id:, turn_token: draft.turn_token, reply:), metadata:)

played.turn.segments.each do |segment|
  case segment.kind
  when :prose then puts segment.prose.text
  when :page then puts "> #{segment.page.text}"
  when :check then puts "#{segment.check.who} rolls #{segment.check.total}: #{segment.check.result}"
  end
end

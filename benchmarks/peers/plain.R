# The plain loop in R: sample() both decks, then play the turns.

play_r <- function(player, dealer, target, dealer_wins_ties) {
  player <- sample(player)
  dealer <- sample(dealer)
  turns <- min(length(player), length(dealer))
  won <- 0L
  lost <- 0L
  turn <- 0L
  while (turn < turns) {
    turn <- turn + 1L
    if (player[turn] > dealer[turn]) {
      won <- won + 1L
      if (won == target) return(turn)
    } else if (player[turn] < dealer[turn] || dealer_wins_ties) {
      lost <- lost + 1L
      if (lost == target) return(-turn)
    }
  }
  0L
}

# One call of `play` for each game.
count_games <- function(play, games, player, dealer, target, dealer_wins_ties) {
  turns <- min(length(player), length(dealer))
  counts <- integer(2L * turns + 1L)
  for (game in seq_len(games)) {
    at <- turns + 1L + play(player, dealer, target, dealer_wins_ties)
    counts[at] <- counts[at] + 1L
  }
  counts
}

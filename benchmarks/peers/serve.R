# Answer requests from the suite, a line each, until the input ends:
#   seed N
#   PEER GAMES TARGET DEALER_WINS_TIES PLAYER_SIZE CARDS...

sources <- commandArgs(trailingOnly = TRUE)
source(sources[1])
if (length(sources) > 1) Rcpp::sourceCpp(sources[2])

peers <- list(
  "r" = function(...) count_games(play_r, ...),
  "rcpp" = function(...) count_games(play_rcpp, ...),
  "rcpp-looped" = function(...) count_games_rcpp(...)
)

answer <- function(...) {
  cat(..., "\n")
  flush(stdout())
}

input <- file("stdin", open = "r")
answer("ready")
while (length(line <- readLines(input, n = 1)) > 0) {
  words <- strsplit(line, " ", fixed = TRUE)[[1]]
  numbers <- as.integer(words[-1])
  if (words[1] == "seed") {
    set.seed(numbers[1])
    answer()
  } else {
    cards <- numbers[-(1:4)]
    mine <- seq_len(numbers[4])
    answer(peers[[words[1]]](numbers[1], cards[mine], cards[-mine], numbers[2], numbers[3] == 1L))
  }
}

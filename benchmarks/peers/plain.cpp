// The plain loop as ordinary C++: std::shuffle on both decks, then the turns.
#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

struct Table {
    std::vector<int> player, dealer;
    int target;
    bool dealer_wins_ties;
    std::mt19937_64 rng;

    int turns() const { return static_cast<int>(std::min(player.size(), dealer.size())); }

    int play_game() {
        std::shuffle(player.begin(), player.end(), rng);
        std::shuffle(dealer.begin(), dealer.end(), rng);
        int won = 0, lost = 0;
        for (int turn = 1, last = turns(); turn <= last; turn++) {
            const int mine = player[turn - 1], his = dealer[turn - 1];
            if (mine > his) {
                if (++won == target) return turn;
            } else if (mine < his || dealer_wins_ties) {
                if (++lost == target) return -turn;
            }
        }
        return 0;
    }

    // The same, but it adds up its comparisons, so the CPU has no card to guess.
    int play_game_branchless() {
        std::shuffle(player.begin(), player.end(), rng);
        std::shuffle(dealer.begin(), dealer.end(), rng);
        int won = 0, lost = 0;
        for (int turn = 1, last = turns(); turn <= last; turn++) {
            const int mine = player[turn - 1], his = dealer[turn - 1];
            won += mine > his;
            lost += mine < his + dealer_wins_ties;
            if (won == target) return turn;
            if (lost == target) return -turn;
        }
        return 0;
    }
};

extern "C" {

Table *open_table(const int *player, int n, const int *dealer, int m, int target,
                  int dealer_wins_ties, uint64_t seed) {
    return new Table{{player, player + n}, {dealer, dealer + m}, target, dealer_wins_ties != 0,
                     std::mt19937_64(seed)};
}

void play_games(Table *table, int64_t games, int64_t *counts) {
    const int turns = table->turns();
    for (int64_t game = 0; game < games; game++) counts[turns + table->play_game()]++;
}

void play_games_branchless(Table *table, int64_t games, int64_t *counts) {
    const int turns = table->turns();
    for (int64_t game = 0; game < games; game++) counts[turns + table->play_game_branchless()]++;
}

void close_table(Table *table) { delete table; }
}

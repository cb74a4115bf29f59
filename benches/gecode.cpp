// The classic puzzles in native Gecode, each with the fastest model and branching that a
// search over propagation levels, orders and copy distances found. Prints the count or optimum.
// usage: gecode PUZZLE N | gecode --version
#include <gecode/int.hh>
#include <gecode/minimodel.hh>
#include <gecode/search.hh>

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>
#include <string>
#include <vector>

using namespace Gecode;
using Lines = std::vector<std::vector<int>>;

static IntVarArgs middle_out(const IntVarArgs& x) {
  IntVarArgs order;
  for (int i = 0, n = x.size(); i < n; i++) order << x[i % 2 ? n / 2 - (i + 1) / 2 : n / 2 + i / 2];
  return order;
}

// Every placement of a shape such as "##./.##" on a board, as sorted cell numbers.
static std::set<std::vector<int>> placements(const std::string& shape, int height, int width) {
  std::vector<std::pair<int, int>> cells;
  int row = 0, col = 0;
  for (char c : shape) {
    if (c == '#') cells.push_back({row, col});
    if (c == '/') row++, col = 0; else col++;
  }
  std::set<std::vector<int>> found;
  for (int turn = 0; turn < 8; turn++) {
    for (auto& c : cells) c = {c.second, turn == 4 ? c.first : -c.first};
    for (int y = -5; y < height + 5; y++)
      for (int x = -5; x < width + 5; x++) {
        std::vector<int> covered;
        for (auto [r, c] : cells)
          if (r + y >= 0 && r + y < height && c + x >= 0 && c + x < width)
            covered.push_back((r + y) * width + c + x);
        std::sort(covered.begin(), covered.end());
        if (covered.size() == cells.size()) found.insert(covered);
      }
  }
  return found;
}

struct Model : Space {
  IntVarArray cost;

  Model() {}
  Model(Model& other) : Space(other) { cost.update(*this, other.cost); }
  Space* copy() override { return new Model(*this); }
  void constrain(const Space& best) override {
    rel(*this, cost[0], IRT_LE, static_cast<const Model&>(best).cost[0].val());
  }

  void queens(int n) {
    IntVarArgs q(*this, n, 0, n - 1);
    distinct(*this, q, IPL_VAL);
    for (int slope : {1, -1}) distinct(*this, IntArgs::create(n, 0, slope), q, IPL_VAL);
    branch(*this, middle_out(q), INT_VAR_SIZE_MIN(), INT_VALUES_MIN());
  }

  // Returns the cells in the order in which the lines first meet them.
  IntVarArgs magic(int cells, int sum, const Lines& lines) {
    IntVarArgs x(*this, cells, 1, cells), order;
    distinct(*this, x, IPL_VAL);
    std::set<int> seen;
    for (auto& line : lines) {
      IntVarArgs terms;
      for (int c : line) {
        terms << x[c];
        if (seen.insert(c).second) order << x[c];
      }
      linear(*this, terms, IRT_EQ, sum, IPL_BND);
    }
    return order;
  }

  void magic_square(int n) {
    Lines lines(2 * n + 2);
    for (int i = 0; i < n; i++) {
      lines[0].push_back(i * n + i);
      lines[1].push_back(i * n + n - 1 - i);
      for (int j = 0; j < n; j++) {
        lines[2 + 2 * i].push_back(i * n + j);
        lines[3 + 2 * i].push_back(j * n + i);
      }
    }
    branch(*this, magic(n * n, n * (n * n + 1) / 2, lines), INT_VAR_NONE(), INT_VAL_SPLIT_MIN());
  }

  void magic_polygram(int n) {
    Lines lines;
    for (int i = 0; i < n; i++) lines.push_back({n + i, n + (i + 1) % n, i, (i + 2) % n});
    branch(*this, magic(2 * n, 4 * n + 2, lines), INT_VAR_NONE(), INT_VAL_MIN());
  }

  void magic_hexagon(int) {
    Lines lines(15);
    int cell = 0;
    for (int q = -2; q < 3; q++)
      for (int r = -2; r < 3; r++)
        if (abs(q + r) < 3) {
          for (int line : {q + 2, 7 + r, 12 + q + r}) lines[line].push_back(cell);
          cell++;
        }
    std::stable_sort(lines.begin(), lines.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
    branch(*this, magic(19, 38, lines), INT_VAR_SIZE_MIN(), INT_VAL_SPLIT_MIN());
  }

  // An exact cover of the n numbers and 2n positions.
  void langford(int n) {
    std::vector<BoolVarArgs> items(3 * n);
    BoolVarArgs order;
    for (int k = n; k > 0; k--)
      for (int p = 0; p + k + 1 < 2 * n; p++) {
        BoolVar placed(*this, 0, 1);
        for (int item : {n - k, n + p, n + p + k + 1}) items[item] << placed;
        order << placed;
      }
    for (auto& item : items) linear(*this, item, IRT_EQ, 1);
    branch(*this, order, BOOL_VAR_NONE(), BOOL_VAL_MAX());
  }

  void costas(int n) {
    IntVarArgs x(*this, n, 1, n);
    distinct(*this, x, IPL_VAL);
    for (int gap = 1; gap <= (n - 1) / 2; gap++) {  // wider gaps are implied
      IntVarArgs row;
      for (int i = 0; i + gap < n; i++) {
        IntVar d(*this, 1 - n, n - 1);
        rel(*this, d, IRT_NQ, 0);
        linear(*this, IntArgs({1, -1, -1}), IntVarArgs({x[i + gap], x[i], d}), IRT_EQ, 0, IPL_BND);
        row << d;
      }
      distinct(*this, row, IPL_VAL);
    }
    branch(*this, middle_out(x), INT_VAR_NONE(), INT_VAL_MIN());
  }

  void all_interval(int n) {
    IntVarArgs x(*this, n, 0, n - 1), d(*this, n - 1, 1, n - 1), where(*this, n - 1, 0, n - 2), order;
    TupleSet distance(3);
    for (int a = 0; a < n; a++)
      for (int b = 0; b < n; b++)
        if (a != b) distance.add({a, b, abs(a - b)});
    distance.finalize();
    for (int i = 0; i + 1 < n; i++) extensional(*this, IntVarArgs({x[i], x[i + 1], d[i]}), distance);
    distinct(*this, x, IPL_DOM);
    channel(*this, d, 1, where, 0, IPL_DOM);
    for (int i = n - 2; i >= 0; i--) order << where[i];
    branch(*this, order + x, INT_VAR_SIZE_MIN(), INT_VAL_MIN());
  }

  void latin_square(int n) {
    IntVarArgs x(*this, n * n, 1, n);
    for (int i = 0; i < n; i++) {
      distinct(*this, x.slice(i * n, 1, n), IPL_VAL);
      distinct(*this, x.slice(i, n, n), IPL_VAL);
    }
    branch(*this, x, INT_VAR_NONE(), INT_VALUES_MIN());
  }

  // One compact table per piece over "this piece covers this cell".
  void pentominoes(int width) {
    const char* shapes[] = {".#./###/.#.", "#####",   ".##/##./.#.", "####/#...",   "##../.###", "###/##.",
                            "###/.#./.#.", "#.#/###", "#../#../###", "#../##./.##", "####/.#..", "##./.#./.##"};
    IntVarArgs piece(*this, 60, 0, 11);
    BoolVarArgs covers(*this, 720, 0, 1);
    for (int c = 0; c < 60; c++) channel(*this, covers.slice(c * 12, 1, 12), piece[c]);
    for (int p = 0; p < 12; p++) {
      TupleSet table(60);
      for (auto& cells : placements(shapes[p], 60 / width, width)) {
        IntArgs tuple = IntArgs::create(60, 0, 0);
        for (int c : cells) tuple[c] = 1;
        table.add(tuple);
      }
      table.finalize();
      extensional(*this, covers.slice(p, 12, 60), table);
    }
    branch(*this, piece, INT_VAR_NONE(), INT_VAL_MIN());
  }

  void golomb(int n) {
    IntVarArgs mark(*this, n, 0, n * n), distances;
    rel(*this, mark[0], IRT_EQ, 0);
    rel(*this, mark, IRT_LE);
    for (int i = 0; i < n; i++)
      for (int j = i + 1; j < n; j++) {
        IntVar d = i ? expr(*this, mark[j] - mark[i]) : mark[j];
        rel(*this, d, IRT_GQ, (j - i) * (j - i + 1) / 2);
        distances << d;
      }
    rel(*this, distances[0], IRT_LE, distances[distances.size() - 1]);  // one of each mirror pair
    distinct(*this, distances, IPL_BND);
    cost = IntVarArray(*this, IntVarArgs({mark[n - 1]}));
    branch(*this, mark, INT_VAR_NONE(), INT_VAL_MIN());
  }

  void knights_tour(int n) {
    IntVarArgs next;
    for (int from = 0; from < n * n; from++) {
      IntArgs moves;
      for (int to = 0; to < n * n; to++)
        if (abs((from / n - to / n) * (from % n - to % n)) == 2) moves << to;
      next << IntVar(*this, IntSet(moves));
    }
    rel(*this, next[0], IRT_EQ, n + 2);  // one direction of each tour
    circuit(*this, next, IPL_DOM);
    branch(*this, next, INT_VAR_SIZE_MIN(), INT_VAL_MIN());
  }
};

int main(int argc, char** argv) {
  const std::map<std::string, void (Model::*)(int)> puzzles = {
      {"queens", &Model::queens},                 {"magic-square", &Model::magic_square},
      {"magic-polygram", &Model::magic_polygram}, {"magic-hexagon", &Model::magic_hexagon},
      {"langford", &Model::langford},             {"costas", &Model::costas},
      {"all-interval", &Model::all_interval},     {"latin-square", &Model::latin_square},
      {"pentominoes", &Model::pentominoes},       {"golomb", &Model::golomb},
      {"knights-tour", &Model::knights_tour}};
  if (argc == 2 && std::string(argv[1]) == "--version") {
    puts("Gecode " GECODE_VERSION);
    return 0;
  }
  if (argc != 3 || !puzzles.count(argv[1])) return 2;
  const std::string name = argv[1];
  Model* root = new Model;
  (root->*puzzles.at(name))(atoi(argv[2]));

  Search::Options options;
  options.c_d = name == "magic-hexagon" || name == "knights-tour" ? 2 : 1;
  long result = 0;
  if (name == "golomb") {
    BAB<Model> search(root, options);
    while (Model* found = search.next()) result = found->cost[0].val(), delete found;
  } else {
    DFS<Model> search(root, options);
    while (Model* found = search.next()) result++, delete found;
  }
  printf("%ld\n", result);
}

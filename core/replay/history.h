#pragma once

#include "core/replay/ancestry.h"
#include "core/replay/replay.h"

namespace gg::steps {

/// A block's flow of data as a table, with a row for each round of writes and a column for each element.
///
/// A row ends at a barrier, or where one of its elements is written again. A variable gets rows too if its values go
/// through shuffles, and its columns are then the threads. Nothing here knows what kind of algorithm it is looking at.
class History {
public:
    explicit History(const Replay& replay);

    /// An array, or the holder of a variable.
    struct Subject {
        bool isVariable = false;
        Index target = 0;
        auto operator<=>(const Subject&) const = default;
    };

    struct Place {
        Index row = 0, column = 0;
        auto operator<=>(const Place&) const = default;
    };

    struct Write {
        Node node;
        Index column = 0;
        std::vector<Place> sources; ///< Empty also if there are too many to draw
    };

    struct Row {
        Subject subject;
        bool isInput = false; ///< If so, it has the array as the block found it.
        Time firstStep = 0, lastStep = 0;
        std::vector<Write> writes;          ///< By column, and then in the order in which they ran
        Index firstColumn = 0, columns = 0; ///< The part of the subject's columns that it shows
        Index above = none;                 ///< The row from which an element that is not written here keeps its value
    };

    /// The element, or the thread, in one of a subject's columns.
    std::int64_t indexAt(const Subject& subject, Index column) const { return columns_.at(subject)[column]; }
    /// The loop counters at a row, as in "d = 2". It is empty outside loops.
    std::string countersOf(const Row& row) const;

    std::vector<Row> rows;
    bool isCut = false; ///< Whether later rounds were left out

private:
    std::vector<bool> findShownAssignments() const;
    void addInputRows();
    void addWrittenRows();
    void layOutColumns();
    void findSources();
    std::vector<Place> sourcesOf(Node node, Index row) const;
    std::optional<Place> placeOf(const Subject& subject, std::int64_t index, Index row, Time readAt) const;
    std::int64_t indexOf(Node node) const;

    const Replay& replay_;
    std::vector<Index> rowOfEffect_;
    std::map<Subject, std::vector<std::int64_t>> columns_;
    std::map<Subject, std::vector<Index>> rowsOf_;
};

} // namespace gg::steps

// Owners and conversions for libgit2, whose header stays inside this layer.
#pragma once

#include <memory>
#include <string_view>

#include <git2.h>

#include "control_room/domain/ids.hpp"

namespace control_room::git {

template <auto Free>
struct Release {
  void operator()(auto* handle) const { Free(handle); }
};

using CommitHandle = std::unique_ptr<git_commit, Release<git_commit_free>>;
using BlobHandle = std::unique_ptr<git_blob, Release<git_blob_free>>;
using IndexHandle = std::unique_ptr<git_index, Release<git_index_free>>;
using ObjectsHandle = std::unique_ptr<git_odb, Release<git_odb_free>>;
using RefHandle = std::unique_ptr<git_reference, Release<git_reference_free>>;
using RefIteratorHandle = std::unique_ptr<git_reference_iterator, Release<git_reference_iterator_free>>;
using ReflogHandle = std::unique_ptr<git_reflog, Release<git_reflog_free>>;
using RepositoryHandle = std::unique_ptr<git_repository, Release<git_repository_free>>;
using SignatureHandle = std::unique_ptr<git_signature, Release<git_signature_free>>;
using TreeBuilderHandle = std::unique_ptr<git_treebuilder, Release<git_treebuilder_free>>;
using TreeEntryHandle = std::unique_ptr<git_tree_entry, Release<git_tree_entry_free>>;
using TreeHandle = std::unique_ptr<git_tree, Release<git_tree_free>>;
using WorktreeHandle = std::unique_ptr<git_worktree, Release<git_worktree_free>>;

// Passes an owner as a C out-parameter, like C++23's std::out_ptr.
template <typename Owner>
class Out {
 public:
  explicit Out(Owner& owner) : owner_(owner) {}
  Out(const Out&) = delete;
  Out& operator=(const Out&) = delete;
  ~Out() { owner_.reset(pointer_); }
  operator typename Owner::pointer *() { return &pointer_; }  // NOLINT(*-explicit-constructor)

 private:
  Owner& owner_;
  typename Owner::pointer pointer_ = nullptr;
};

// Throws libgit2's last error, with what we were attempting, if `status` is a failure.
void check(int status, std::string_view attempt);

git_oid to_oid(const ObjectId& id);
ObjectId to_id(const git_oid& oid);

}  // namespace control_room::git

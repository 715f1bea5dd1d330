@tool
class_name HousegenRoom
extends RefCounted
## One room of a [HousegenHouse].

const Opening := preload("opening.gd")
const Probes := preload("probes.gd")
const Space := preload("space.gd")
const Volume := preload("volume.gd")

## The room's name, which stays the same when the town is baked again.
var key: String
## What the room is for, such as "bedroom" or "cellar".
var kind: String
var house_name: String
## 0 is the ground floor, and -1 the cellar.
var storey: int
## A clear point on the room's floor, in global space.
var stand: Vector3

# The addon's own data, which may change with any update.
var openings: Array[Opening] = []
var volume := Volume.new()
var space := Space.new()
var probes: Probes
